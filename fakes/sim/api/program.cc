// Creating programs and asking about them.

#include <algorithm>
#include <string>
#include <utility>

#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/sub_devices.h"

namespace clrig::internal::sim {
namespace {

cl_int ReplyBinaries(Program& program, const Reply& reply) {
  const size_t size = program.builds.size() * sizeof(void*);
  SetIfAsked(reply.size_ret, size);
  if (reply.value == nullptr) return CL_SUCCESS;
  Require(reply.size >= size, CL_INVALID_VALUE, "the list needs a pointer for each device");
  std::byte* const* places = static_cast<std::byte* const*>(reply.value);
  for (const Program::Build& build : program.builds) {
    const auto& module = BuildInEffect(program, *build.device)->module;
    if (module && *places != nullptr) std::ranges::copy(module->binary(), *places);
    ++places;
  }
  return CL_SUCCESS;
}

// An FPGA holds a binary for as long as a program of it lives. A second program of the same binary
// finds the device as the first has left it.
void TakeDevice(const Registry& objects, Program::Build& build) {
  for (const auto& other : objects.All<Program>()) {
    const Program::Build* const held = other->BuildFor(*build.device);
    if (held == nullptr || held->module == nullptr || other->origin != Program::Origin::kBinary)
      continue;
    Require(std::ranges::equal(held->module->binary(), build.module->binary()), CL_OUT_OF_RESOURCES,
            "the device holds another binary, until that program and all its kernels are released");
    build.module = held->module;
  }
}

void ProgramDevice(const Registry& objects, Program::Build& build) {
  const FpgaTraits& fpga = build.device->profile.fpga();
  if (fpga.one_binary_at_a_time) TakeDevice(objects, build);
  build.device->loaded = build.module;
  if (!fpga.builds_at_creation || build.module->type() != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) return;
  build.status = CL_BUILD_SUCCESS;
  build.has_argument_info = true;
}

size_t GlobalVariableBytes(const engine::Module& module) {
  size_t total = 0;
  for (const engine::ProgramVariable& variable : module.variables())
    total += variable.is_global ? variable.size : 0;
  return total;
}

}  // namespace

cl_program Driver::clCreateProgramWithSource(cl_context context, cl_uint count,
                                             const char** strings, const size_t* lengths,
                                             cl_int* /*errcode_ret*/) {
  const auto program = std::make_shared<Program>();
  program->context = objects.Get<Context>(context);
  program->is_offline = std::exchange(program->context->next_source_is_offline, false);
  Require(program->is_offline || program->context->AnyDevice([](const Device& device) {
    return !device.profile.fpga().refuses_sources;
  }),
          CL_INVALID_OPERATION, "the device takes only binaries, which `clrig compile` makes");
  Require(count > 0 && strings != nullptr, CL_INVALID_VALUE, "there is no source");
  for (cl_uint i = 0; i < count; ++i) {
    Require(strings[i] != nullptr, CL_INVALID_VALUE, "a string of the source is null");
    program->source += lengths == nullptr || lengths[i] == 0
                           ? std::string_view(strings[i])
                           : std::string_view(strings[i], lengths[i]);
  }
  std::erase(program->source, '\0');
  for (const auto& device : program->context->devices) program->builds.push_back({device});
  return objects.Publish(program);
}

cl_program Driver::clCreateProgramWithBinary(cl_context context, cl_uint count,
                                             const cl_device_id* list, const size_t* lengths,
                                             const unsigned char** binaries, cl_int* statuses,
                                             cl_int* /*errcode_ret*/) {
  const auto program = std::make_shared<Program>();
  program->context = objects.Get<Context>(context);
  program->origin = Program::Origin::kBinary;
  Require(count > 0 && list != nullptr, CL_INVALID_VALUE, "there is no device");
  for (cl_device_id device : std::span(list, count))
    program->builds.push_back({program->context->DeviceOf(objects, device)});
  Require(lengths != nullptr && binaries != nullptr, CL_INVALID_VALUE, "there are no binaries");

  bool any_empty = false;
  std::string reason;  // of the first binary that is refused
  for (cl_uint i = 0; i < count; ++i) {
    Program::Build& build = program->builds[i];
    cl_int status = CL_INVALID_VALUE;
    if (lengths[i] > 0 && binaries[i] != nullptr) {
      engine::BuildResult loaded = kernel_engine->Load(
          engine::BinaryMeantBy(std::as_bytes(std::span(binaries[i], lengths[i])),
                                options.stand_ins),
          build.device->profile);
      build.module = std::move(loaded.module);
      build.has_argument_info = build.module && build.module->design() != nullptr;
      if (!build.module && reason.empty()) reason = std::move(loaded.log);
      status = build.module ? CL_SUCCESS : CL_INVALID_BINARY;
    }
    any_empty |= status == CL_INVALID_VALUE;
    if (statuses != nullptr) statuses[i] = status;
  }
  Require(!any_empty, CL_INVALID_VALUE, "a binary is empty");
  if (!reason.empty()) Refuse(CL_INVALID_BINARY, "a binary cannot be used: " + reason);
  for (Program::Build& build : program->builds) ProgramDevice(objects, build);
  return objects.Publish(program);
}

cl_int Driver::clRetainProgram(cl_program program) { return objects.Retain<Program>(program); }

cl_int Driver::clReleaseProgram(cl_program program) { return objects.Release<Program>(program); }

cl_int Driver::clGetProgramInfo(cl_program raw, cl_program_info parameter, size_t size, void* value,
                                size_t* size_ret) {
  const auto program = objects.Get<Program>(raw);
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_PROGRAM_REFERENCE_COUNT:
      return reply.Value<cl_uint>(program->references());
    case CL_PROGRAM_CONTEXT:
      return reply.Value<cl_context>(program->context->Lend());
    case CL_PROGRAM_NUM_DEVICES:
      return reply.Value<cl_uint>(static_cast<cl_uint>(program->builds.size()));
    case CL_PROGRAM_DEVICES: {
      Devices own;
      for (const Program::Build& build : program->builds) own.push_back(build.device);
      return reply.Array(LendAll(own));
    }
    case CL_PROGRAM_SOURCE:
      return reply.Text(program->source);
    case CL_PROGRAM_IL:
      return reply.Bytes({});
    case CL_PROGRAM_BINARY_SIZES: {
      std::vector<size_t> sizes;
      for (const Program::Build& build : program->builds) {
        const auto& module = BuildInEffect(*program, *build.device)->module;
        sizes.push_back(module ? module->binary().size() : 0);
      }
      return reply.Array(sizes);
    }
    case CL_PROGRAM_BINARIES:
      return ReplyBinaries(*program, reply);
    case CL_PROGRAM_NUM_KERNELS:
      return reply.Value<size_t>(program->AnyExecutable().KernelNames().size());
    case CL_PROGRAM_KERNEL_NAMES: {
      std::string names;
      for (const std::string& name : program->AnyExecutable().KernelNames())
        names.append(names.empty() ? "" : ";").append(name);
      return reply.Text(names);
    }
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      program->AnyExecutable();
      return reply.Value<cl_bool>(CL_FALSE);
    default:
      RefuseQuery(parameter);
  }
}

cl_int Driver::clGetProgramBuildInfo(cl_program raw, cl_device_id device,
                                     cl_program_build_info parameter, size_t size, void* value,
                                     size_t* size_ret) {
  const auto program = objects.Get<Program>(raw);
  const Program::Build& own = program->RequireBuildFor(*objects.Get<Device>(device));
  const Program::Build& build = *BuildInEffect(*program, *own.device);
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_PROGRAM_BUILD_STATUS:
      return reply.Value<cl_build_status>(build.status);
    case CL_PROGRAM_BUILD_OPTIONS:
      return reply.Text(build.options);
    case CL_PROGRAM_BUILD_LOG:
      return reply.Text(build.log);
    case CL_PROGRAM_BINARY_TYPE:
      return reply.Value<cl_program_binary_type>(build.module ? build.module->type()
                                                              : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return reply.Value<size_t>(build.module ? GlobalVariableBytes(*build.module) : 0);
    default:
      RefuseQuery(parameter);
  }
}

}  // namespace clrig::internal::sim
