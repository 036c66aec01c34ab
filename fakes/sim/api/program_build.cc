// Building, compiling and linking. A build ends before its call returns. Its callback runs on the
// caller's thread, and may block.

#include <algorithm>
#include <array>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/engine/build_options.h"
#include "clrig/fakes/report/thrown.h"
#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/sub_devices.h"
#include "fakes/sim/watch/build_findings.h"
#include "fakes/sim/watch/launch_findings.h"

namespace clrig::internal::sim {
namespace {

using Builds = std::vector<Program::Build*>;

void RequireWellFormed(cl_uint count, const cl_device_id* list, raw::ProgramCallback notify,
                       const void* user_data) {
  Require((count == 0) == (list == nullptr), CL_INVALID_VALUE,
          "the list of devices must be null exactly when its length is 0");
  Require(notify != nullptr || user_data == nullptr, CL_INVALID_VALUE,
          "there is user data but no callback");
}

void RequireIdle(const Program::Build& build) {
  Require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
          "an earlier build of the program has not ended");
}

Builds ChooseBuilds(const Driver& driver, Program& program, cl_uint count, const cl_device_id* list)
    CLRIG_REQUIRES(driver.mutex) {
  Builds builds;
  for (cl_device_id device : std::span(list, count))
    builds.push_back(&program.RequireBuildFor(*driver.objects.Get<Device>(device)));
  for (size_t i = 0; count == 0 && i < program.builds.size(); ++i)
    builds.push_back(&program.builds[i]);
  for (const Program::Build* build : builds) RequireIdle(*build);
  Require(program.kernel_count == 0, CL_INVALID_OPERATION, "kernels of the program still exist");
  return builds;
}

// A host prints the log whatever the code, so a refusal's cause goes there. What an earlier build
// has made stays usable.
template <class Check>
auto LoggingRefusal(const Builds& builds, const Check& check) {
  try {
    return check();
  } catch (const Refusal& refusal) {
    for (Program::Build* build : builds) {
      build->log = refusal.cause;
      if (build->status == CL_BUILD_NONE) build->status = CL_BUILD_ERROR;
    }
    throw;
  }
}

engine::BuildOptions ReadOptions(const Driver& driver, const Builds& builds, const char* text,
                                 cl_int code) {
  return LoggingRefusal(builds, [&] {
    engine::BuildOptions options(text, code);
    options.RequireInVersion(driver.versions.platform(), code);
    return options;
  });
}

// The log's first error, if it is about a part of OpenCL C 2.0 that clrig lacks. Otherwise empty.
std::string ErrorOverLack(const std::string& log) {
  const size_t start = std::min(log.find("error:"), log.size());
  const std::string error = log.substr(start, log.find('\n', start) - start);
  const auto says = [&error](const char* words) { return error.find(words) != std::string::npos; };
  constexpr std::array kSigns = {
      "'pipe'",    "_pipe",     "blocks support", "'enqueue_",     "'get_default_queue'",
      "'ndrange_", "'queue_t'", "'clk_event_t'",  "'reserve_id_t'"};
  return std::ranges::any_of(kSigns, says) ? error : "";
}

// The observer hears of it here, since a failed link throws no refusal.
void ExcuseBuild(const Driver& driver, bool is_limit) CLRIG_REQUIRES(driver.mutex) {
  if (!driver.journal.observer) return;
  driver.journal.observer->Refused(
      {CL_BUILD_PROGRAM_FAILURE, "see the build log", /*on_purpose=*/true, is_limit});
}

// A device that does not list such variables has the limit of its buffers.
void RefuseLargeVariables(const Profile& profile, engine::BuildResult& result) {
  if (!result.module) return;
  const uint64_t own = profile.Get<CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE>();
  const uint64_t limit = own != 0 ? own : profile.Get<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  for (const engine::ProgramVariable& variable : result.module->variables()) {
    if (!variable.is_global || variable.size <= limit) continue;
    result.log +=
        "error: " + variable.Describe() + " has " + std::to_string(variable.size) + " bytes, but " +
        (own != 0 ? "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE" : "CL_DEVICE_MAX_MEM_ALLOC_SIZE") +
        " is " + std::to_string(limit) + "\n";
    return result.module.reset();
  }
}

// Runs the engine outside the lock, since a compiler is slow. Returns whether it succeeded.
template <class Make>
bool Run(Driver& driver, Program::Build& build, const engine::BuildOptions& options,
         const Make& make) CLRIG_REQUIRES(driver.mutex) {
  engine::BuildResult result{nullptr, options.Obstacle(build.device->profile)};
  build.options = options.text();
  build.status = CL_BUILD_IN_PROGRESS;
  if (const DeviceFault* const fault = driver.FindFault(DeviceFault::Kind::kBadBuild)) {
    result.log = fault->log;
    ExcuseBuild(driver, /*is_limit=*/false);
  } else if (result.log.empty()) {
    if (const auto exception = RunUnlocked(driver.mutex, [&] { result = make(); })) {
      result.log = "clrig's engine failed: " + report::WhatOf(exception);
      driver.journal.HitLimit(result.log);
      ExcuseBuild(driver, /*is_limit=*/true);
    } else if (!result.module && options.language() == kOpenCl20) {
      const std::string lack = "of OpenCL C 2.0, clrig lacks pipes, blocks and device-side queues";
      if (const std::string error = ErrorOverLack(result.log); !error.empty()) {
        driver.journal.HitLimit(lack + "; " + error);
        ExcuseBuild(driver, /*is_limit=*/true);
        result.log += "note: " + lack + "\n";
      }
    }
  }
  RefuseLargeVariables(build.device->profile, result);
  build.variables.reset();
  build.module = std::move(result.module);
  build.log = std::move(result.log);
  build.status = build.module ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
  return build.module != nullptr;
}

bool Compile(Driver& driver, const Program& program, const Builds& builds,
             const std::vector<engine::Source>& sources, const engine::BuildOptions& options,
             cl_program_binary_type type) CLRIG_REQUIRES(driver.mutex) {
  LoggingRefusal(builds, [&] {
    for (const Program::Build* build : builds) {
      Require(program.is_offline ||
                  build->device->profile.Get<CL_DEVICE_COMPILER_AVAILABLE>() == CL_TRUE,
              CL_COMPILER_NOT_AVAILABLE, "the device runs only binaries");
    }
  });
  bool succeeded = true;
  for (Program::Build* build : builds) {
    build->uniform_groups = options.NeedsUniformGroups();
    build->has_argument_info = options.Has("-cl-kernel-arg-info");
    succeeded &= Run(driver, *build, options, [&] {
      return driver.kernel_engine->Compile(sources, options, build->device->profile, type);
    });
    ReportUnlisted(driver.journal, *build, options);
  }
  return succeeded;
}

bool BuildBinary(Driver& driver, Program::Build& build, const engine::BuildOptions& options)
    CLRIG_REQUIRES(driver.mutex) {
  const std::shared_ptr<const engine::Module> given = build.module;
  build.uniform_groups = options.Has("-cl-uniform-work-group-size");
  if (given->type() == CL_PROGRAM_BINARY_TYPE_EXECUTABLE &&
      driver.FindFault(DeviceFault::Kind::kBadBuild) == nullptr) {
    build.options = options.text();
    build.variables.reset();
    build.status = CL_BUILD_SUCCESS;
    return true;
  }
  if (Run(driver, build, options, [&] {
        return driver.kernel_engine->Link({&given, 1}, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
      }))
    return true;
  build.module = given;
  return false;
}

bool WasBuiltAtCreation(const Program& program) {
  return program.origin == Program::Origin::kBinary &&
         std::ranges::all_of(program.builds, [](const Program::Build& build) {
           return build.device->profile.fpga().builds_at_creation && build.IsExecutable();
         });
}

void Notify(Driver& driver, Program& program, raw::ProgramCallback notify, void* user_data)
    CLRIG_REQUIRES(driver.mutex) {
  if (notify == nullptr) return;
  if (const auto exception = RunUnlocked(driver.mutex, [&] { notify(program.raw(), user_data); })) {
    ReportCallbackThrew(driver.journal, report::CallScope::Current(), exception);
  }
}

// What the inputs hold for the device of `build`: something from each, or nothing from any.
std::vector<std::shared_ptr<const engine::Module>> PartsFor(
    Program::Build& build, const std::vector<std::shared_ptr<Program>>& inputs) {
  std::vector<std::shared_ptr<const engine::Module>> parts;
  build.uniform_groups = false;
  build.has_argument_info = true;
  for (const auto& input : inputs) {
    const Program::Build* const part = BuildInEffect(*input, *build.device);
    if (part == nullptr) continue;
    RequireIdle(*part);
    if (part->module == nullptr || part->module->type() == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
      continue;
    parts.push_back(part->module);
    build.uniform_groups |= part->uniform_groups;
    build.has_argument_info &= part->has_argument_info;
  }
  Require(parts.empty() || parts.size() == inputs.size(), CL_INVALID_OPERATION,
          "some of the programs are not compiled for a device");
  return parts;
}

}  // namespace

cl_int Driver::clBuildProgram(cl_program raw, cl_uint count, const cl_device_id* list,
                              const char* text, raw::ProgramCallback notify, void* user_data) {
  const auto program = objects.Get<Program>(raw);
  RequireWellFormed(count, list, notify, user_data);
  if (WasBuiltAtCreation(*program) && FindFault(DeviceFault::Kind::kBadBuild) == nullptr) {
    for (cl_device_id device : std::span(list, count))
      program->RequireBuildFor(*objects.Get<Device>(device));
    Notify(*this, *program, notify, user_data);
    return CL_SUCCESS;
  }
  const Builds builds = ChooseBuilds(*this, *program, count, list);
  Require(program->origin != Program::Origin::kLink, CL_INVALID_OPERATION,
          "a linked program cannot be built again");
  const engine::BuildOptions build_options =
      ReadOptions(*this, builds, text, CL_INVALID_BUILD_OPTIONS);
  bool succeeded = true;
  if (program->origin == Program::Origin::kSource) {
    succeeded = Compile(*this, *program, builds, {{"", program->source}}, build_options,
                        CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  } else {
    for (Program::Build* build : builds) {
      succeeded &= BuildBinary(*this, *build, build_options);
      ReportUnlisted(journal, *build, build_options);
    }
  }
  Notify(*this, *program, notify, user_data);
  Require(succeeded, CL_BUILD_PROGRAM_FAILURE, "see the build log");
  return CL_SUCCESS;
}

cl_int Driver::clCompileProgram(cl_program raw, cl_uint count, const cl_device_id* list,
                                const char* text, cl_uint header_count, const cl_program* headers,
                                const char** header_names, raw::ProgramCallback notify,
                                void* user_data) {
  const auto program = objects.Get<Program>(raw);
  RequireWellFormed(count, list, notify, user_data);
  Require((header_count == 0) == (headers == nullptr) &&
              (header_count == 0) == (header_names == nullptr),
          CL_INVALID_VALUE,
          "the lists of headers and names must be null exactly when their length is 0");
  const Builds builds = ChooseBuilds(*this, *program, count, list);
  Require(program->origin == Program::Origin::kSource, CL_INVALID_OPERATION,
          "the program has no source");
  std::vector<engine::Source> sources = {{"", program->source}};
  for (cl_uint i = 0; i < header_count; ++i) {
    const auto header = objects.Get<Program>(headers[i]);
    Require(header->context == program->context, CL_INVALID_CONTEXT,
            "a header belongs to another context");
    Require(header_names[i] != nullptr, CL_INVALID_VALUE, "a header's name is null");
    sources.push_back({header_names[i], header->source});
  }
  const bool succeeded = Compile(*this, *program, builds, sources,
                                 ReadOptions(*this, builds, text, CL_INVALID_COMPILER_OPTIONS),
                                 CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  Notify(*this, *program, notify, user_data);
  Require(succeeded, CL_COMPILE_PROGRAM_FAILURE, "see the build log");
  return CL_SUCCESS;
}

cl_program Driver::clLinkProgram(cl_context context, cl_uint count, const cl_device_id* list,
                                 const char* text, cl_uint input_count,
                                 const cl_program* input_list, raw::ProgramCallback notify,
                                 void* user_data, cl_int* errcode_ret) {
  const auto program = std::make_shared<Program>();
  program->context = objects.Get<Context>(context);
  program->origin = Program::Origin::kLink;
  RequireWellFormed(count, list, notify, user_data);
  Require(input_count > 0 && input_list != nullptr, CL_INVALID_VALUE, "there is nothing to link");
  std::vector<std::shared_ptr<Program>> inputs;
  for (cl_program input : std::span(input_list, input_count)) {
    inputs.push_back(objects.Get<Program>(input));
    Require(inputs.back()->context == program->context, CL_INVALID_CONTEXT,
            "a program belongs to another context");
  }
  for (cl_device_id device : std::span(list, count))
    program->builds.push_back({program->context->DeviceOf(objects, device)});
  for (size_t i = 0; count == 0 && i < program->context->devices.size(); ++i)
    program->builds.push_back({program->context->devices[i]});
  const engine::BuildOptions link_options = ReadOptions(*this, {}, text, CL_INVALID_LINKER_OPTIONS);
  const cl_program_binary_type type = link_options.Has("-create-library")
                                          ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                          : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;

  bool succeeded = true;
  for (Program::Build& build : program->builds) {
    Require(build.device->profile.Get<CL_DEVICE_LINKER_AVAILABLE>() == CL_TRUE,
            CL_LINKER_NOT_AVAILABLE, "the device runs only binaries");
    const auto parts = PartsFor(build, inputs);
    if (parts.empty()) continue;
    succeeded &= Run(*this, build, link_options, [&] { return kernel_engine->Link(parts, type); });
  }
  // A failed link returns its program too, for the log.
  cl_program raw = objects.Publish(program);
  Notify(*this, *program, notify, user_data);
  if (!succeeded) SetIfAsked(errcode_ret, CL_LINK_PROGRAM_FAILURE);
  return raw;
}

cl_int Driver::clUnloadPlatformCompiler(cl_platform_id raw) {
  objects.Get<Platform>(raw);
  return CL_SUCCESS;
}

cl_int Driver::clUnloadCompiler() { return clUnloadPlatformCompiler(platform->raw()); }

}  // namespace clrig::internal::sim
