// The service that an application keeps for its whole life to run precompiled kernels.
//
//   clrig::BinaryRuntime runtime(api);
//   runtime.PrepareDevices({.platform = "xilinx", .type = CL_DEVICE_TYPE_ACCELERATOR});
//   runtime.CreateKernel("vadd", image);
//   runtime.CreateQueue(0);
//   runtime.Launch("vadd", 0, {runtime.Bind("vadd", 0, in, CL_MEM_READ_ONLY),
//                              runtime.Bind("vadd", 1, out)});
//   runtime.Await(0).get();  // `out` now holds the result

#ifndef CLRIG_RUNTIME_BINARY_RUNTIME_H_
#define CLRIG_RUNTIME_BINARY_RUNTIME_H_

#include <cstddef>
#include <future>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "clrig/runtime/host_buffer.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig {

struct QueueOptions {
  bool profiling = true;
};

struct LaunchOptions {
  NDRange range{};

  // Whether the buffers that the kernel may write come back into their host memory. If not, the
  // next launch that uses such a buffer takes the device's contents and ignores the host's,
  // unless a launch that used the buffer is known to have failed.
  bool copy_back = true;
};

// Thread-safe. Every failure is an Error that names its cause. Host memory must stay alive, and be
// left alone, from a Launch until its device has been awaited or the runtime destroyed. With
// CL_MEM_USE_HOST_PTR it must also outlive the buffer.
class BinaryRuntime {
  template <class Range>
  static constexpr bool kIsConst =
      std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<Range>>>;
  template <class Range>
  static constexpr cl_mem_flags kDefaultFlags =
      kIsConst<Range> ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;

 public:
  // Launch waits for a device's oldest launch when this many are outstanding, so that a host
  // that never waits does not pile up buffers and events.
  static constexpr size_t kMaxPendingLaunches = 256;

  explicit BinaryRuntime(Api& api);

  // Finishes the queues. A failure that nobody awaited is dropped.
  ~BinaryRuntime();

  // Must come first, and succeed only once.
  void PrepareDevices(const DeviceConfig& config = {});

  size_t DeviceCount() const { return devices().size(); }
  const std::vector<Device>& devices() const;
  const Context& context() const;

  // Makes the kernel `name`, or returns it if it was made from the same bytes before. Kernels of
  // one binary share one program. Throws BinaryError with each device's status.
  Kernel CreateKernel(const std::string& name, std::span<const std::byte> binary);
  Kernel CreateKernel(const std::string& name, const std::vector<Binary>& binary_for_each_device);

  // Makes the device's in-order queue, or returns it if it was made with the same options before.
  Queue CreateQueue(size_t device_index, QueueOptions options = {});

  // A buffer of the size of `host`. Memory that is const needs CL_MEM_READ_ONLY.
  template <LastingRange Range>
  HostBuffer CreateBuffer(Range&& host, cl_mem_flags flags = kDefaultFlags<Range>) {
    return CreateBufferOver(std::as_bytes(std::span(host)), kIsConst<Range>, flags);
  }

  // An argument stays bound, and keeps its buffer alive, until it is bound again.
  template <LastingRange Range>
  Binding Bind(const std::string& kernel, cl_uint index, Range&& host,
               cl_mem_flags flags = kDefaultFlags<Range>) {
    RequireKernel(kernel);
    return Bind(kernel, index, CreateBuffer(host, flags));
  }
  Binding Bind(const std::string& kernel, cl_uint index, const HostBuffer& buffer);

  template <KernelValue T>
  Binding BindValue(const std::string& kernel, cl_uint index, const T& value) {
    return BindBytes(kernel, index, std::as_bytes(std::span(&value, 1)));
  }
  Binding BindBytes(const std::string& kernel, cl_uint index, std::span<const std::byte> value);
  Binding BindLocal(const std::string& kernel, cl_uint index, LocalMemory local);

  // Moves the kernel's buffers to the device, runs it and copies back, each step after the one
  // before and after the buffers' earlier launches. `bindings` are bound again first, in one step
  // with the launch, so threads that share a kernel each list their own. Returns the kernel's
  // event, for profiling.
  Event Launch(const std::string& kernel, size_t device_index,
               const std::vector<Binding>& bindings = {}, const LaunchOptions& options = {});

  // Ready when everything now in the device's queue has ended, copy-back included; later launches
  // do not hold it up. Carries the first failure since the previous Await. Neither this call nor
  // the future's destructor blocks.
  [[nodiscard]] std::future<void> Await(size_t device_index);

 private:
  struct State;

  Kernel CreateKernelFrom(const std::string& name,
                          const std::vector<std::span<const std::byte>>& binaries);
  HostBuffer CreateBufferOver(std::span<const std::byte> host, bool is_const, cl_mem_flags flags);
  void RequireKernel(const std::string& kernel) const;
  Binding BindNow(Binding binding);
  void ApplyLocked(const Binding& binding);

  std::unique_ptr<State> state_;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_BINARY_RUNTIME_H_
