// Making, setting up and launching kernels.

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/report/name_scope.h"
#include "fakes/check/calls/call_decoder.h"
#include "fakes/check/calls/new_command.h"
#include "fakes/check/rules/alignment.h"
#include "fakes/check/rules/arguments.h"
#include "fakes/check/state/access_map.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

// `source` is the program, or the kernel that it is a clone of.
cl_kernel Made(CheckerState& state, cl_kernel raw, const void* source) {
  if (raw == nullptr) return raw;
  const auto kernel = std::make_shared<Kernel>();
  state.facts.Describe(raw, *kernel);
  const Lock lock(state.mutex);
  if (const auto original = state.lifetimes.Share<Kernel>(source, Type::kKernel)) {
    for (const Kernel::Argument& argument : original->arguments)
      kernel->arguments.push_back(
          {.object = argument.object, .address = argument.address, .site = argument.site});
    kernel->indirect_svm = original->indirect_svm;
  }
  kernel->arguments.resize(kernel->parameters.size());
  const Object* const origin = state.lifetimes.FindAny(source);
  state.lifetimes.Add(raw, kernel, origin == nullptr ? nullptr : origin->context);
  return raw;
}

// A call that changes a kernel. Holds the lock, except while the call is forwarded.
class CLRIG_LOCKING(scoped_lockable) SetUp {
 public:
  SetUp(CheckerState& state, cl_kernel raw) CLRIG_LOCKING(acquire_capability(state.mutex))
      : mutex_(state.mutex), lock_(state.mutex) {
    state.mutex.IsHeld();
    kernel_ = state.lifetimes.Share<Kernel>(raw, Type::kKernel);
    if (kernel_) state.kernel_threads.Begin(*kernel_, state.threaded(), state.mutex);
  }
  SetUp(const SetUp&) = delete;
  SetUp& operator=(const SetUp&) = delete;
  ~SetUp() CLRIG_LOCKING(release_capability()) {
    if (kernel_) KernelThreads::End(*kernel_);
  }

  // Null if it is unknown.
  Kernel* kernel() const { return kernel_.get(); }

  template <class Call>
  auto Forward(const Call& call) {
    mutex_.IsHeld();
    return WithoutLock(mutex_, call);
  }

 private:
  Mutex& mutex_;
  const Lock lock_;
  std::shared_ptr<Kernel> kernel_;
};

// Nothing if the value cannot be a handle.
std::optional<const void*> HandleIn(size_t size, const void* value) {
  if (size != sizeof(void*) || value == nullptr) return std::nullopt;
  const void* handle = nullptr;
  std::memcpy(static_cast<void*>(&handle), value, sizeof(handle));
  return handle;
}

std::shared_ptr<Object> MemoryOrSampler(const CheckerState& state, const void* handle)
    CLRIG_REQUIRES(state.mutex) {
  const auto memory = state.lifetimes.Share<Object>(handle, Type::kMemory);
  return memory ? memory : state.lifetimes.Share<Object>(handle, Type::kSampler);
}

bool TakesObject(const Kernel* kernel, cl_uint index) {
  return kernel != nullptr && index < kernel->parameters.size() &&
         kernel->parameters[index].kind == Parameter::Kind::kObject;
}

cl_int Bound(CheckerState& state, const SetUp& call, cl_uint index, std::shared_ptr<Object> object,
             cl_int code, size_t address = 0) CLRIG_REQUIRES(state.mutex) {
  if (call.kernel() == nullptr) return code;
  if (code == CL_SUCCESS) {
    if (index < call.kernel()->arguments.size()) call.kernel()->arguments[index].address = address;
    ArgumentWasSet(*call.kernel(), index, std::move(object), state.reporter);
  } else {
    ArgumentWasRefused(*call.kernel(), index, CheckerState::RefusalOf(code), state.reporter);
  }
  return code;
}

std::shared_ptr<const Variables> MemoryOfVariables(const VariablesDescription& described,
                                                   const Kernel& kernel) {
  const auto variables = std::make_shared<Variables>();
  for (const auto& [name, size, is_read_only] : described.variables) {
    const report::NameScope scope(name);
    Memory& memory =
        *variables->emplace_back(std::make_shared<Memory>(Type::kMemory, "global variable"));
    memory.context = kernel.context;
    memory.flags = is_read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    memory.space = std::make_shared<AccessMap>();
    // Without a footprint, any two launches would be suspected.
    memory.size = kernel.is_observed ? size : 0;
  }
  return variables;
}

// All kernels of a program share them, so launches can race on them as on a buffer.
const Variables& VariablesOf(CheckerState& state, cl_kernel raw, Kernel& kernel, const Queue* queue)
    CLRIG_REQUIRES(state.mutex) {
  static const Variables kNone;
  if (!kernel.has_variables || queue == nullptr) return kNone;
  if (const auto known = kernel.variables.find(queue->device); known != kernel.variables.end())
    return *known->second;
  const VariablesDescription described = WithoutLock(
      state.mutex, [&] { return state.facts.device()->VariablesOf(raw, queue->device); });
  std::erase_if(state.variables, [](const auto& each) { return each.second.expired(); });
  std::shared_ptr<const Variables> variables = state.variables[described.id].lock();
  if (!variables) state.variables[described.id] = variables = MemoryOfVariables(described, kernel);
  return *kernel.variables.try_emplace(queue->device, std::move(variables)).first->second;
}

void TouchArguments(const NewCommand& command, const Kernel& kernel, const Variables& variables) {
  command.command().accesses.reserve(kernel.arguments.size());
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const std::shared_ptr<Object>& object = kernel.arguments[i].object;
    if (!object || object->type == Type::kSampler) continue;
    const auto memory = std::static_pointer_cast<Memory>(object);
    const bool is_writable = (memory->flags & CL_MEM_READ_ONLY) == 0;
    const bool may_write = kernel.parameters[i].may_write && is_writable;
    command.TouchAll(may_write ? Use::kWrite : Use::kRead, memory, i);
    if (memory->size == 0 || (memory->type != Type::kSvm && !memory->IsOverSvm())) continue;
    Access& access = command.command().accesses.back();
    access.may_write_indirectly = kernel.is_observed && is_writable && !may_write;
    if (memory->type == Type::kSvm) access.svm_address = kernel.arguments[i].address;
  }
  // The simulator numbers these as further arguments.
  size_t argument = kernel.arguments.size();
  for (const Variables* const further : {&variables, &kernel.indirect_svm}) {
    for (const std::shared_ptr<Memory>& memory : *further) {
      if (memory && !memory->IsGone())
        command.TouchAll((memory->flags & CL_MEM_READ_ONLY) == 0 ? Use::kWrite : Use::kRead, memory,
                         argument);
      ++argument;
    }
  }
}

// Where a kernel finds a buffer if the device uses the host's memory in place, or else 0.
size_t HostAddressOf(const Object* object) {
  if (object == nullptr || object->type != Type::kMemory) return 0;
  const auto& memory = static_cast<const Memory&>(*object);
  if (memory.HasLastingMaps()) return 0;
  if (const HostPointer* const pointer = memory.Root().host_pointer.get())
    return pointer->addresses.begin + memory.offset;
  return memory.IsOverSvm() ? memory.offset : 0;
}

// Returns the allocation, unless the pointer has none that the kernel may use.
std::shared_ptr<Memory> CheckSvmPointer(CheckerState& state, const Kernel& kernel,
                                        const void* pointer) CLRIG_REQUIRES(state.mutex) {
  const size_t address = AddressOf(pointer);
  if (!state.svm.Check(address, 0, SvmPointers::Need::kSvm, kernel.context.get())) return nullptr;
  return state.svm.Find(address);
}

// Zero for a list that is null or of a length that the driver will refuse.
size_t Volume(cl_uint dimensions, const size_t* sizes) {
  if (sizes == nullptr || dimensions > 3) return 0;
  return std::accumulate(sizes, sizes + dimensions, size_t{1}, std::multiplies<>());
}

template <class Forward>
cl_int Launch(NewCommand& command, cl_kernel raw, size_t items, size_t group_size,
              const Forward& forward) {
  CheckerState& state = command.state();
  state.mutex.IsHeld();
  const auto kernel = state.lifetimes.Share<Kernel>(raw, Type::kKernel);
  if (!kernel || kernel->IsGone()) return command.Submit([] {}, forward);
  state.kernel_threads.Launch(*kernel);
  if (!ArgumentsAreAlive(*kernel, state.reporter) && !state.facts.simulated())
    return CL_INVALID_MEM_OBJECT;

  command.command().kernel = kernel;
  const Variables& variables = VariablesOf(state, raw, *kernel, command.command().queue.get());
  const cl_int code = command.Submit(
      [&] {
        if (items > 0) TouchArguments(command, *kernel, variables);
      },
      forward);
  const RefusedCall refusal = CheckerState::RefusalOf(code);
  LaunchHasEnded(*kernel, refusal, state.reporter);
  if (code == CL_SUCCESS) {
    state.limits.Launched(*kernel, items, group_size);
    if (const auto queue = command.command().queue;
        queue && state.limits.MayAssumeDevicesLimit(group_size) && !WithoutLock(state.mutex, [&] {
          return state.facts.RequiresAGroupSize(raw, queue->device);
        }))
      state.limits.AssumedDevicesLimit(*kernel);
  } else if (const auto queue = command.command().queue; queue && Limits::MayExceed(refusal.code)) {
    const LaunchLimits limits = WithoutLock(
        state.mutex, [&] { return state.facts.LimitsOf(raw, queue->device, group_size); });
    state.limits.LaunchRefused(*kernel, items, refusal, limits);
  }
  return code;
}

}  // namespace

cl_kernel CallDecoder::clCreateKernel(cl_program program, const char* name, cl_int* errcode_ret) {
  return Made(*state_, target().clCreateKernel(program, name, errcode_ret), program);
}

cl_int CallDecoder::clCreateKernelsInProgram(cl_program program, cl_uint capacity,
                                             cl_kernel* kernels, cl_uint* count_ret) {
  cl_uint own_count = 0;
  cl_uint* const count = count_ret != nullptr ? count_ret : &own_count;
  const cl_int code = target().clCreateKernelsInProgram(program, capacity, kernels, count);
  if (code != CL_SUCCESS || kernels == nullptr) return code;
  for (cl_kernel raw : std::span(kernels, std::min(capacity, *count))) Made(*state_, raw, program);
  return code;
}

cl_kernel CallDecoder::clCloneKernel(cl_kernel source, cl_int* errcode_ret) {
  cl_kernel clone =
      SetUp(*state_, source).Forward([&] { return target().clCloneKernel(source, errcode_ret); });
  return Made(*state_, clone, source);
}

cl_int CallDecoder::clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size,
                                   const void* value) {
  SetUp call(*state_, kernel);
  const auto forward = [&] { return target().clSetKernelArg(kernel, index, size, value); };
  const std::optional<const void*> handle = HandleIn(size, value);
  std::shared_ptr<Object> object = handle ? MemoryOrSampler(*state_, *handle) : nullptr;
  // A number may happen to be the address of an object that has gone.
  if (object && object->IsGone() && !TakesObject(call.kernel(), index)) object.reset();
  if (object && !state_->lifetimes.MayUse(*object))
    return state_->facts.simulated() ? call.Forward(forward) : CL_INVALID_MEM_OBJECT;
  if (call.kernel() != nullptr)
    CheckArgumentAlignment(*call.kernel(), index, HostAddressOf(object.get()), state_->reporter);
  const cl_int code = call.Forward(forward);
  if (code == CL_SUCCESS && handle && *handle == nullptr && TakesObject(call.kernel(), index))
    state_->refusals.NullBufferWasSet();
  return Bound(*state_, call, index, std::move(object), code);
}

cl_int CallDecoder::clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  SetUp call(*state_, kernel);
  const cl_int code =
      call.Forward([&] { return target().clSetKernelArgSVMPointer(kernel, index, pointer); });
  std::shared_ptr<Memory> allocation = state_->svm.Find(AddressOf(pointer));
  // A real device may take any pointer, also one that malloc has put where SVM was.
  if (!allocation && state_->facts.simulated())
    allocation = state_->lifetimes.Share<Memory>(pointer, Type::kSvm);
  if (code == CL_SUCCESS && call.kernel() != nullptr) {
    // The launch names one that is known to have been freed.
    if (!allocation || allocation->references > 0)
      CheckSvmPointer(*state_, *call.kernel(), pointer);
    CheckArgumentAlignment(*call.kernel(), index, AddressOf(pointer), state_->reporter);
  }
  return Bound(*state_, call, index, std::move(allocation), code, AddressOf(pointer));
}

cl_int CallDecoder::clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info parameter,
                                        size_t size, const void* value) {
  SetUp call(*state_, kernel);
  const cl_int code =
      call.Forward([&] { return target().clSetKernelExecInfo(kernel, parameter, size, value); });
  Kernel* const known = call.kernel();
  CallOutcome::Current()->is_invalid_anywhere =
      (value == nullptr && size > 0) ||
      (parameter == CL_KERNEL_EXEC_INFO_SVM_PTRS && size % sizeof(void*) != 0) ||
      (parameter == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size != sizeof(cl_bool));
  if (code != CL_SUCCESS || known == nullptr || parameter != CL_KERNEL_EXEC_INFO_SVM_PTRS)
    return code;
  std::vector<const void*> pointers(size / sizeof(void*));
  if (!pointers.empty())
    std::memcpy(static_cast<void*>(pointers.data()), value, pointers.size() * sizeof(void*));
  known->indirect_svm.clear();
  for (const void* pointer : pointers)
    known->indirect_svm.push_back(CheckSvmPointer(*state_, *known, pointer));
  return code;
}

cl_int CallDecoder::clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                                           cl_uint dimensions, const size_t* offset,
                                           const size_t* global, const size_t* local, cl_uint waits,
                                           const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  return Launch(command, kernel, Volume(dimensions, global), Volume(dimensions, local), [&] {
    return target().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                           wait_list, event);
  });
}

cl_int CallDecoder::clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                                  const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  return Launch(command, kernel, 1, 1,
                [&] { return target().clEnqueueTask(queue, kernel, waits, wait_list, event); });
}

cl_int CallDecoder::clEnqueueNativeKernel(cl_command_queue queue, raw::NativeKernel function,
                                          void* args, size_t size, cl_uint count,
                                          const cl_mem* buffers, const void** places, cl_uint waits,
                                          const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, CL_FALSE, Command::Kind::kHostCode);
  return command.Submit(
      [&] {
        for (cl_uint i = 0; buffers != nullptr && i < count; ++i) {
          if (buffers[i] == nullptr) continue;
          const std::shared_ptr<Memory> buffer = command.Find(buffers[i]);
          command.TouchAll((buffer->flags & CL_MEM_READ_ONLY) == 0 ? Use::kWrite : Use::kRead,
                           buffer, i);
        }
      },
      [&] {
        return target().clEnqueueNativeKernel(queue, function, args, size, count, buffers, places,
                                              waits, wait_list, event);
      });
}

cl_int CallDecoder::clGetDeviceInfo(cl_device_id device, cl_device_info parameter, size_t size,
                                    void* value, size_t* size_ret) {
  const cl_int code = target().clGetDeviceInfo(device, parameter, size, value, size_ret);
  if (code == CL_SUCCESS && parameter == CL_DEVICE_MAX_WORK_GROUP_SIZE && value != nullptr &&
      size >= sizeof(size_t)) {
    size_t limit = 0;
    std::memcpy(&limit, value, sizeof(limit));
    const Lock lock(state_->mutex);
    state_->limits.AskedDevicesLimit(limit);
  }
  return code;
}

cl_int CallDecoder::clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                             cl_kernel_work_group_info parameter, size_t size,
                                             void* value, size_t* size_ret) {
  if (parameter == CL_KERNEL_WORK_GROUP_SIZE) {
    const Lock lock(state_->mutex);
    state_->limits.AskedKernelsLimit();
  }
  return target().clGetKernelWorkGroupInfo(kernel, device, parameter, size, value, size_ret);
}

}  // namespace clrig::internal::check
