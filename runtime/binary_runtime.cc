#include "clrig/runtime/binary_runtime.h"

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "clrig/runtime/internal/lane.h"
#include "clrig/runtime/internal/launch.h"

namespace clrig {
namespace internal {

// Each device's size and hash: an FPGA image is too large to keep a copy of.
using BinaryKey = std::vector<std::pair<size_t, size_t>>;

struct NamedKernel {
  Kernel kernel;
  BinaryKey binary;
  std::map<cl_uint, Binding> bindings{};
};

}  // namespace internal
namespace {

using internal::BinaryKey;
using internal::Count;
using internal::NamedKernel;
using internal::Quoted;

BinaryKey KeyOf(const std::vector<std::span<const std::byte>>& binaries) {
  BinaryKey key;
  for (const std::span<const std::byte> binary : binaries) {
    const std::string_view bytes(reinterpret_cast<const char*>(binary.data()), binary.size());
    key.emplace_back(bytes.size(), std::hash<std::string_view>()(bytes));
  }
  return key;
}

[[noreturn]] void Refuse(std::string_view member, cl_int code, const std::string& cause) {
  throw Error("clrig::BinaryRuntime::" + std::string(member), code, cause);
}

// Asked only once the driver has refused a launch: the caller may also have set arguments on the
// Kernel itself.
void RefuseUnboundArguments(const NamedKernel& named, const std::string& subject) {
  std::string unbound;
  internal::Quietly([&] {
    const cl_uint count = named.kernel.Info<CL_KERNEL_NUM_ARGS>();
    for (cl_uint index = 0; index < count; ++index) {
      if (named.bindings.contains(index)) continue;
      unbound += (unbound.empty() ? "argument " : ", argument ") + std::to_string(index);
      internal::Quietly([&] {
        const std::string name = named.kernel.ArgInfo<CL_KERNEL_ARG_NAME>(index);
        if (!name.empty()) unbound += " (" + name + ")";
      });
    }
  });
  if (!unbound.empty())
    Refuse("Launch", CL_INVALID_KERNEL_ARGS, subject + " has nothing bound to " + unbound);
}

}  // namespace

struct BinaryRuntime::State {
  explicit State(Api& table) : api(table) {}

  // Needs `mutex`.
  void RequirePrepared(std::string_view member) const {
    if (!context) Refuse(member, CL_INVALID_OPERATION, "call PrepareDevices first");
  }

  // Needs `kernel_mutex`.
  NamedKernel& FindKernel(std::string_view member, const std::string& name) {
    CheckPrepared(member);
    if (const auto found = kernels.find(name); found != kernels.end()) return found->second;
    std::string known;
    for (const auto& entry : kernels) known += (known.empty() ? "" : ", ") + Quoted(entry.first);
    Refuse(member, CL_INVALID_KERNEL_NAME,
           "no kernel is named " + Quoted(name) +
               (known.empty() ? "; call CreateKernel first" : "; CreateKernel has made " + known));
  }

  // Needs `mutex`.
  std::unique_ptr<internal::Lane>& LaneSlot(std::string_view member, size_t index) {
    RequirePrepared(member);
    if (index < lanes.size()) return lanes[index];
    Refuse(member, CL_INVALID_DEVICE,
           "no device has index " + std::to_string(index) + "; PrepareDevices found " +
               Count(lanes.size(), "device"));
  }

  internal::Lane& FindLane(std::string_view member, size_t index) {
    const std::lock_guard lock(mutex);
    if (const auto& lane = LaneSlot(member, index)) return *lane;
    Refuse(member, CL_INVALID_COMMAND_QUEUE,
           "device " + std::to_string(index) + " has no queue; call CreateQueue first");
  }

  void CheckPrepared(std::string_view member) {
    const std::lock_guard lock(mutex);
    RequirePrepared(member);
  }

  Api& api;

  // The order of locking is build_mutex, kernel_mutex, mutex. This last one is never held across
  // a command, which some drivers run inside the call.
  std::mutex mutex;
  std::vector<Device> devices;  // guarded by mutex until `context` is set, then constant
  Context context;              // guarded by mutex until it is set, then constant

  std::mutex build_mutex;
  std::map<BinaryKey, Program> programs;  // guarded by build_mutex

  // Held from setting a kernel's arguments until it is enqueued.
  std::mutex kernel_mutex;
  std::map<std::string, NamedKernel> kernels;  // guarded by kernel_mutex

  // Last, so that the queues finish before anything is released. One slot for each device.
  std::vector<std::unique_ptr<internal::Lane>> lanes;  // guarded by mutex
};

BinaryRuntime::BinaryRuntime(Api& api) : state_(std::make_unique<State>(api)) {}

BinaryRuntime::~BinaryRuntime() = default;

void BinaryRuntime::PrepareDevices(const DeviceConfig& config) {
  const std::lock_guard lock(state_->mutex);
  if (state_->context)
    Refuse("PrepareDevices", CL_INVALID_OPERATION, "the devices are prepared already");
  state_->devices = FindDevices(state_->api, config);
  state_->lanes.resize(state_->devices.size());
  state_->context = Context(state_->devices);
}

const std::vector<Device>& BinaryRuntime::devices() const {
  state_->CheckPrepared("devices");
  return state_->devices;
}

const Context& BinaryRuntime::context() const {
  state_->CheckPrepared("context");
  return state_->context;
}

Kernel BinaryRuntime::CreateKernel(const std::string& name, std::span<const std::byte> binary) {
  state_->CheckPrepared("CreateKernel");
  return CreateKernelFrom(name, std::vector(state_->devices.size(), binary));
}

Kernel BinaryRuntime::CreateKernel(const std::string& name,
                                   const std::vector<Binary>& binary_for_each_device) {
  state_->CheckPrepared("CreateKernel");
  return CreateKernelFrom(name, {binary_for_each_device.begin(), binary_for_each_device.end()});
}

Kernel BinaryRuntime::CreateKernelFrom(const std::string& name,
                                       const std::vector<std::span<const std::byte>>& binaries) {
  const BinaryKey key = KeyOf(binaries);
  const std::lock_guard building(state_->build_mutex);
  {
    const std::lock_guard lock(state_->kernel_mutex);
    if (const auto found = state_->kernels.find(name); found != state_->kernels.end()) {
      if (found->second.binary == key) return found->second.kernel;
      Refuse("CreateKernel", CL_INVALID_OPERATION,
             "kernel " + Quoted(name) + " was already made from another binary");
    }
  }
  auto program = state_->programs.find(key);
  if (program == state_->programs.end()) {
    Program built = Program::FromBinaries(state_->context, state_->devices, binaries);
    built.Build();
    program = state_->programs.emplace(key, std::move(built)).first;
  }
  Kernel kernel(program->second, name);
  const std::lock_guard lock(state_->kernel_mutex);
  state_->kernels.emplace(name, NamedKernel{kernel, key});
  return kernel;
}

Queue BinaryRuntime::CreateQueue(size_t device_index, QueueOptions options) {
  const std::lock_guard lock(state_->mutex);
  std::unique_ptr<internal::Lane>& lane = state_->LaneSlot("CreateQueue", device_index);
  if (lane == nullptr) {
    Queue queue(state_->context, state_->devices[device_index],
                options.profiling ? CL_QUEUE_PROFILING_ENABLE : 0);
    lane = std::make_unique<internal::Lane>(std::move(queue), device_index, options.profiling);
  } else if (lane->profiling() != options.profiling) {
    Refuse("CreateQueue", CL_INVALID_OPERATION,
           "device " + std::to_string(device_index) + " already has a queue with profiling " +
               (lane->profiling() ? "on" : "off"));
  }
  return lane->queue();
}

HostBuffer BinaryRuntime::CreateBufferOver(std::span<const std::byte> host, bool is_const,
                                           cl_mem_flags flags) {
  state_->CheckPrepared("CreateBuffer");
  if (is_const && (flags & CL_MEM_READ_ONLY) == 0) {
    Refuse("CreateBuffer", CL_INVALID_VALUE,
           "results cannot be copied back into const memory; it needs CL_MEM_READ_ONLY");
  }
  const std::span<std::byte> bytes(const_cast<std::byte*>(host.data()), host.size());
  const Context& context = state_->context;
  // A buffer that the host may not write gets its only upload now.
  constexpr cl_mem_flags kCopiedNow =
      CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
  Buffer<std::byte> buffer;
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
    buffer = Buffer<std::byte>::Over(context, bytes, flags);
  } else if ((flags & kCopiedNow) != 0) {
    buffer = Buffer<std::byte>(context, host, flags);
  } else {
    buffer = Buffer<std::byte>(context, host.size(), flags);
  }
  HostBuffer result;
  result.state_ = std::make_shared<internal::HostBufferState>(
      internal::HostBufferState{std::move(buffer), bytes, flags, context.get()});
  return result;
}

void BinaryRuntime::RequireKernel(const std::string& kernel) const {
  const std::lock_guard lock(state_->kernel_mutex);
  state_->FindKernel("Bind", kernel);
}

Binding BinaryRuntime::Bind(const std::string& kernel, cl_uint index, const HostBuffer& buffer) {
  return BindNow({kernel, index, buffer});
}

Binding BinaryRuntime::BindBytes(const std::string& kernel, cl_uint index,
                                 std::span<const std::byte> value) {
  return BindNow({kernel, index, std::vector(value.begin(), value.end())});
}

Binding BinaryRuntime::BindLocal(const std::string& kernel, cl_uint index, LocalMemory local) {
  return BindNow({kernel, index, local});
}

Binding BinaryRuntime::BindNow(Binding binding) {
  const std::lock_guard lock(state_->kernel_mutex);
  ApplyLocked(binding);
  return binding;
}

void BinaryRuntime::ApplyLocked(const Binding& binding) {
  NamedKernel& named = state_->FindKernel("Bind", binding.kernel());
  if (const auto* const buffer = std::get_if<HostBuffer>(&binding.argument_)) {
    const Buffer<std::byte>& memory = buffer->device_buffer();
    if (buffer->state_->context != state_->context.get()) {
      Refuse("Bind", CL_INVALID_MEM_OBJECT, "the buffer belongs to another BinaryRuntime");
    }
    named.kernel.SetArg(binding.index(), memory);
  } else if (const auto* const local = std::get_if<LocalMemory>(&binding.argument_)) {
    named.kernel.SetArg(binding.index(), *local);
  } else {
    named.kernel.SetArgBytes(binding.index(), std::get<std::vector<std::byte>>(binding.argument_));
  }
  named.bindings.insert_or_assign(binding.index(), binding);
}

Event BinaryRuntime::Launch(const std::string& kernel, size_t device_index,
                            const std::vector<Binding>& bindings, const LaunchOptions& options) {
  internal::Lane& lane = state_->FindLane("Launch", device_index);
  lane.WaitForRoom(kMaxPendingLaunches);
  const auto launch = std::make_shared<internal::PendingLaunch>();
  launch->subject = "kernel " + Quoted(kernel) + " on device " + std::to_string(device_index);
  try {
    const std::lock_guard lock(state_->kernel_mutex);
    const NamedKernel& named = state_->FindKernel("Launch", kernel);
    for (const Binding& binding : bindings) {
      if (binding.kernel() != kernel) {
        Refuse("Launch", CL_INVALID_KERNEL_ARGS,
               launch->subject + " was given a binding of kernel " + Quoted(binding.kernel()));
      }
      ApplyLocked(binding);
    }
    std::vector<internal::HostBufferState*> buffers;
    for (const auto& [index, binding] : named.bindings) {
      internal::HostBufferState* const buffer = binding.buffer().state_.get();
      if (buffer != nullptr && std::ranges::find(buffers, buffer) == buffers.end())
        buffers.push_back(buffer);
    }
    try {
      Event ran = internal::EnqueueLaunch(
          {lane.queue(), named.kernel, options.range, buffers, options.copy_back}, launch);
      lane.Add(launch);
      return ran;
    } catch (const Error& error) {
      launch->DiscardResults();
      if (error.code() == CL_INVALID_KERNEL_ARGS) RefuseUnboundArguments(named, launch->subject);
      throw;
    }
  } catch (...) {
    // The caller's memory may die as the exception travels.
    launch->Outcome();
    throw;
  }
}

std::future<void> BinaryRuntime::Await(size_t device_index) {
  return state_->FindLane("Await", device_index).Await();
}

}  // namespace clrig
