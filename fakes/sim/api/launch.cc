// Launching kernels and native functions.

#include "fakes/sim/api/launch.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <cwchar>
#include <limits>
#include <thread>

#include "clrig/fakes/base/mutex.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/sim/api/compute_units.h"
#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/launch_range.h"
#include "fakes/sim/api/memory_rules.h"
#include "fakes/sim/api/new_command.h"
#include "fakes/sim/objects/variable_block.h"
#include "fakes/sim/watch/build_findings.h"

namespace clrig::internal::sim {
namespace {

void RequireResources(const Kernel& kernel, const Device& device) {
  const Profile& profile = device.profile;
  const cl_ulong local_bytes = kernel.LocalBytes(device);
  const cl_ulong local_limit = profile.Get<CL_DEVICE_LOCAL_MEM_SIZE>();
  if (local_bytes > local_limit) {
    Refuse(CL_OUT_OF_RESOURCES, kernel.Describe() + " takes " + Count(local_bytes, "byte") +
                                    " of local memory, but CL_DEVICE_LOCAL_MEM_SIZE is " +
                                    std::to_string(local_limit));
  }
  size_t bytes = 0;
  size_t read_images = 0;
  size_t written_images = 0;
  size_t samplers = 0;
  size_t constants = 0;
  for (const KernelParameter& parameter : kernel.CodeFor(device)->parameters) {
    bytes += parameter.kind == KernelParameter::Kind::kValue
                 ? parameter.size
                 : profile.Get<CL_DEVICE_ADDRESS_BITS>() / 8;
    if (parameter.kind == KernelParameter::Kind::kImage)
      ++(parameter.may_write ? written_images : read_images);
    if (parameter.kind == KernelParameter::Kind::kSampler) ++samplers;
    if (parameter.is_constant) ++constants;
  }
  Require(constants <= profile.Get<CL_DEVICE_MAX_CONSTANT_ARGS>(), CL_OUT_OF_RESOURCES,
          "the kernel has more constant arguments than CL_DEVICE_MAX_CONSTANT_ARGS");
  for (const uint64_t size : kernel.CodeFor(device)->constant_sizes) {
    if (size > profile.Get<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>()) {
      Refuse(CL_OUT_OF_RESOURCES,
             kernel.Describe() + " uses a constant variable of " + Count(size, "byte") +
                 ", but CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE is " +
                 std::to_string(profile.Get<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>()));
    }
  }
  Require(bytes <= profile.Get<CL_DEVICE_MAX_PARAMETER_SIZE>(), CL_OUT_OF_RESOURCES,
          "the arguments exceed CL_DEVICE_MAX_PARAMETER_SIZE");
  if (read_images + written_images + samplers == 0) return;
  Require(read_images <= profile.Get<CL_DEVICE_MAX_READ_IMAGE_ARGS>() &&
              written_images <= profile.Get<CL_DEVICE_MAX_WRITE_IMAGE_ARGS>() &&
              samplers <= profile.Get<CL_DEVICE_MAX_SAMPLERS>(),
          CL_OUT_OF_RESOURCES, "the kernel takes more images or samplers than the device allows");
}

void RequireFitsConstant(const Memory& buffer, const Profile& profile) {
  const cl_ulong limit = profile.Get<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>();
  if (buffer.size <= limit) return;
  Refuse(CL_OUT_OF_RESOURCES, "the " + buffer.Describe() +
                                  " exceeds CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, " +
                                  std::to_string(limit));
}

void BindSvm(engine::Storage& storage, engine::Argument& argument, Launch::Binding& binding) {
  argument.bytes = argument.memory = {storage.data(), storage.size()};
  argument.storage = &storage;
  argument.read_only = storage.read_only;
  argument.write_only = storage.write_only;
  binding = {storage.data(), storage.created};
}

void Bind(const Registry& objects, NewCommand& command, const ArgumentRecord& record,
          Launch& launch, size_t index) {
  engine::Argument& argument = launch.arguments[index];
  Launch::Binding& binding = launch.bindings[index];
  argument.bytes = {const_cast<std::byte*>(record.value.data()), record.value.size()};
  argument.local_bytes = record.local_bytes;
  if (record.sampler != nullptr) {
    argument.sampler = objects.Get<Sampler>(record.sampler)->state;
  } else if (record.memory != nullptr) {
    const Memory& memory = command.AnyMemory(record.memory);
    argument.bytes = argument.memory = {memory.data(), memory.size};
    argument.storage = memory.storage.get();
    argument.read_only = (memory.flags & CL_MEM_READ_ONLY) != 0;
    argument.write_only = (memory.flags & CL_MEM_WRITE_ONLY) != 0;
    binding = {record.memory, memory.created};
    command.Syncs(Sync::Kind::kArgument, memory, Rect::Run(0, memory.size));
    argument.image = memory.image;
    if (memory.type != CL_MEM_OBJECT_BUFFER) argument.image_type = memory.type;
    // A 3-D image that the device cannot write is a matter of the kernel's language.
    if (!memory.IsBuffer() && memory.type != CL_MEM_OBJECT_IMAGE3D &&
        launch.code->parameters[index].may_write) {
      Require(HasFormat(command.device(), memory, CL_MEM_WRITE_ONLY), CL_IMAGE_FORMAT_NOT_SUPPORTED,
              "the device cannot write the image's format; see clGetSupportedImageFormats");
    }
    if (launch.code->parameters[index].is_constant)
      RequireFitsConstant(memory, command.device().profile);
  } else if (record.svm != nullptr) {
    Require(command.device().HasSvm(), CL_INVALID_OPERATION, "the device has no SVM");
    engine::Storage* const storage = command.Svm(record.svm, 0);
    Require(storage != nullptr, CL_INVALID_OPERATION,
            "the pointer is not in an SVM allocation of the context");
    BindSvm(*storage, argument, binding);
    argument.bytes = argument.memory.subspan(
        static_cast<size_t>(static_cast<const std::byte*>(record.svm) - storage->data()));
  }
}

void BindVariables(const Program::Build& build, Launch& launch) {
  if (launch.code->variables.empty()) return;
  launch.variables = build.Variables(*launch.poison);
  launch.variable_block = &launch.variables->storage();
  for (const engine::ProgramVariable& variable : launch.code->variables)
    launch.arguments.push_back(launch.variables->ArgumentFor(variable));
  launch.bindings.resize(launch.arguments.size());
}

// Each pointer counts as a further argument, which is null if it is in no allocation.
void BindIndirectSvm(NewCommand& command, const Kernel& kernel, Launch& launch) {
  for (const void* pointer : kernel.indirect_svm) {
    engine::Storage* const storage = command.Svm(pointer, 0);
    engine::Argument& argument = launch.arguments.emplace_back();
    Launch::Binding& binding = launch.bindings.emplace_back();
    if (storage != nullptr) BindSvm(*storage, argument, binding);
  }
}

// A compiler's kernel needs whole work-groups.
NDRange WithGroups(const Driver& driver, const Profile& profile, const NDRange& range) {
  if (range.has_local()) return range;
  // Several for each core, so that all of them finish at about the same time.
  static const size_t groups_for_all_cores =
      size_t{8} * std::max(1U, std::thread::hardware_concurrency());
  return WithChosenGroups(range, profile, driver.options.all_cores ? groups_for_all_cores : 1);
}

uint64_t DurationOf(const KernelOptions& options, const NDRange& range) {
  uint64_t duration = 0;
  const bool overflows =
      __builtin_mul_overflow(options.duration_per_item.count(), range.size(), &duration) ||
      __builtin_add_overflow(duration, options.duration.count(), &duration);
  return overflows ? std::numeric_limits<uint64_t>::max() : duration;
}

// Through the host's own stream, so that it lands in order, wherever that leads by now.
void PrintForKernel(const std::string& text) {
  if (text.empty()) return;
  if (fwide(stdout, 0) > 0) {
    // A stream that has carried wide characters refuses bytes.
    std::ignore = std::fflush(stdout);
    std::ignore = dprintf(fileno(stdout), "%s", text.c_str());
    return;
  }
  std::ignore = std::fwrite(text.data(), 1, text.size(), stdout);
  std::ignore = std::fflush(stdout);
}

cl_int SubmitLaunch(Driver& driver, NewCommand& command, cl_kernel raw,
                    const RangeParameters& given) CLRIG_REQUIRES(driver.mutex) {
  const auto kernel = driver.objects.Get<Kernel>(raw);
  Require(kernel->program->context.get() == &command.context(), CL_INVALID_CONTEXT,
          "the kernel belongs to another context than the queue");
  const Program::Build* const build = kernel->program->ExecutableFor(command.device());
  Require(build != nullptr, CL_INVALID_PROGRAM_EXECUTABLE,
          "the program is not built for the queue's device");
  const engine::KernelCode& code = *kernel->CodeFor(command.device());
  const size_t count = kernel->arguments.size();

  Event::Work& work = command.work();
  CommandRecord& record = work.record;
  record.kernel = code.name;
  record.arguments.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    if (!kernel->arguments[i])
      Refuse(CL_INVALID_KERNEL_ARGS, engine::DescribeArgument(code, i) + " is not set");
    record.arguments.push_back(*kernel->arguments[i]);
  }
  record.range = CheckedRange(given, command.device().profile, code, build->uniform_groups);
  RequireResources(*kernel, command.device());
  ReportManyConstants(driver.journal, code, command.device().profile);

  const uint64_t number = driver.scheduler.NextSequence();
  Launch launch{};
  launch.code = kernel->CodeFor(command.device());
  launch.range = record.range;
  launch.poison = &driver.PoisonOf(number, Amendment::Kind::kOutside);
  launch.arguments.resize(count);
  launch.bindings.resize(count);
  for (size_t i = 0; i < count; ++i) {
    AboutArgument(code, i, [&] {
      driver.mutex.IsHeld();
      Bind(driver.objects, command, record.arguments[i], launch, i);
    });
  }
  launch.call = work.site;
  launch.queue = record.queue;
  if (record.range.size() == 0) return command.Submit({});
  if (code.is_compiled) launch.range = WithGroups(driver, command.device().profile, launch.range);
  launch.order = driver.ItemOrderOf(number);
  launch.lockstep_width = command.device().profile.lockstep_width();
  launch.sub_group_size = command.device().profile.sub_group_size();
  BindVariables(*build, launch);
  BindIndirectSvm(command, *kernel, launch);
  ChooseUnit(*kernel, *build, launch);
  work.duration = DurationOf(code.options, record.range);
  work.runs_host_code = true;
  work.launch = std::make_shared<Launch>(std::move(launch));
  return command.Submit([&runner = *driver.kernel_engine, &queued = *work.launch] {
    queued.result = runner.Run(queued);
    queued.suspended.reset();
    PrintForKernel(queued.result.printed);
  });
}

}  // namespace

cl_int Driver::clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t* offset, const size_t* global,
                                      const size_t* local, cl_uint wait_count,
                                      const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_NDRANGE_KERNEL, queue,
                     {wait_count, wait_list, event});
  return SubmitLaunch(*this, command, kernel, {dimensions, offset, global, local});
}

cl_int Driver::clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                             const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_TASK, queue, {wait_count, wait_list, event});
  constexpr size_t kOne = 1;
  return SubmitLaunch(*this, command, kernel, {1, nullptr, &kOne, &kOne});
}

cl_int Driver::clEnqueueNativeKernel(cl_command_queue queue, raw::NativeKernel function, void* args,
                                     size_t size, cl_uint count, const cl_mem* buffers,
                                     const void** places, cl_uint wait_count,
                                     const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_NATIVE_KERNEL, queue,
                     {wait_count, wait_list, event});
  Require((command.device().profile.Get<CL_DEVICE_EXECUTION_CAPABILITIES>() &
           CL_EXEC_NATIVE_KERNEL) != 0,
          CL_INVALID_OPERATION, "the device cannot run native kernels");
  Require(function != nullptr, CL_INVALID_VALUE, "the function is null");
  Require((args == nullptr) == (size == 0), CL_INVALID_VALUE,
          "the arguments must be null exactly when their size is 0");
  Require((count == 0) == (buffers == nullptr) && (count == 0) == (places == nullptr),
          CL_INVALID_VALUE,
          "the lists of buffers and places must be null exactly when their length is 0");
  const auto* const bytes = static_cast<const std::byte*>(args);
  std::vector<std::byte> copy(bytes, bytes + size);
  for (cl_uint i = 0; i < count; ++i) {
    const size_t offset =
        reinterpret_cast<uintptr_t>(places[i]) - reinterpret_cast<uintptr_t>(args);
    Require(size >= sizeof(void*) && offset <= size - sizeof(void*), CL_INVALID_VALUE,
            "a buffer's place is outside the arguments");
    const void* const pointer = buffers[i] == nullptr ? nullptr : command.Buffer(buffers[i]).data();
    std::memcpy(&copy[offset], &pointer, sizeof(pointer));
  }
  command.Moves(size);
  command.work().runs_host_code = true;
  return command.Submit([function, copy = std::move(copy)]() mutable { function(copy.data()); });
}

}  // namespace clrig::internal::sim
