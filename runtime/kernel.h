// Kernels and their arguments.
//
//   clrig::Kernel reduce(program, "reduce");
//   queue.Launch(reduce.SetArgs(in, out, clrig::Local<float>(64), cl_uint{size}), range);

#ifndef CLRIG_RUNTIME_KERNEL_H_
#define CLRIG_RUNTIME_KERNEL_H_

#include <concepts>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "clrig/runtime/host_memory.h"
#include "clrig/runtime/program.h"
#include "clrig/runtime/slice.h"

namespace clrig {

// The argument for a `local` pointer.
struct LocalMemory {
  size_t bytes = 0;

  friend bool operator==(const LocalMemory&, const LocalMemory&) = default;
};

template <class T>
LocalMemory Local(size_t count) {
  return {internal::Multiply(count, sizeof(T), "clrig::Local")};
}

// A scalar, vector or struct that is passed by value. A host pointer or a view of host memory
// means nothing on a device, and OpenCL C has no bool arguments.
template <class T>
concept KernelValue = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> &&
                      !std::is_null_pointer_v<T> && !std::same_as<T, bool> &&
                      !std::ranges::view<T> && !DeviceRange<T> && !std::same_as<T, LocalMemory>;

// Copies share one cl_kernel and so its arguments. Only one thread at a time may set them and
// launch. A kernel does not keep its arguments alive: they must last until it is enqueued.
class Kernel : public Handle<cl_kernel> {
 public:
  using Handle::Handle;
  Kernel(const Program& program, std::string name);

  static std::vector<Kernel> All(const Program& program);

  // Empty for a kernel made from a raw handle.
  const std::string& name() const { return name_; }

  template <KernelValue T>
  void SetArg(cl_uint index, const T& value) {
    SetRawArg(index, sizeof(T), &value);
  }
  void SetArg(cl_uint index, LocalMemory local) { SetRawArg(index, local.bytes, nullptr); }
  void SetArg(cl_uint index, const Handle<cl_mem>& memory) { SetArg(index, Required(memory)); }
  void SetArg(cl_uint index, const Handle<cl_sampler>& sampler) {
    SetArg(index, Required(sampler));
  }
  void SetArg(cl_uint index, cl_mem memory) {
    SetRawArg(index, sizeof(cl_mem), static_cast<const void*>(&memory));
  }
  void SetArg(cl_uint index, cl_sampler sampler) {
    SetRawArg(index, sizeof(cl_sampler), static_cast<const void*>(&sampler));
  }

  // A null `global` or `constant` pointer.
  void SetArg(cl_uint index, std::nullptr_t) { SetArg(index, cl_mem{}); }

  // An SvmBuffer or a slice of one.
  template <DeviceRange Svm>
    requires requires(const Svm& svm) { svm.bytes().pointer; }
  void SetArg(cl_uint index, const Svm& svm) {
    SetSvmArg(index, svm.bytes().pointer);
  }

  // Host memory means nothing on a device: copy it into a Buffer, and pass that.
  template <HostRange Range>
    requires(!KernelValue<Range>)
  void SetArg(cl_uint index, const Range& host_memory_needs_a_buffer) = delete;

  // For a value whose type is known only at run time.
  void SetArgBytes(cl_uint index, std::span<const std::byte> value) {
    SetRawArg(index, value.size(), value.data());
  }

  // Sets arguments 0, 1, 2 and so on.
  template <class... Arguments>
  Kernel& SetArgs(const Arguments&... arguments) {
    [[maybe_unused]] cl_uint index = 0;
    (SetArg(index++, arguments), ...);
    return *this;
  }

  // Names the SVM allocations that the kernel reaches only through pointers in other memory.
  void SetIndirectSvm(std::span<void* const> pointers);

  template <cl_kernel_work_group_info kParameter>
  internal::InfoType<internal::Query::kWorkGroup, kParameter> WorkGroupInfo(
      const Device& device) const {
    return Ask<internal::Query::kWorkGroup, kParameter>(
        "clGetKernelWorkGroupInfo", &Api::clGetKernelWorkGroupInfo, device.get());
  }

  // Needs a program built from source with -cl-kernel-arg-info.
  template <cl_kernel_arg_info kParameter>
  internal::InfoType<internal::Query::kArgument, kParameter> ArgInfo(cl_uint index) const {
    return Ask<internal::Query::kArgument, kParameter>("clGetKernelArgInfo",
                                                       &Api::clGetKernelArgInfo, index);
  }

  // `kernel "saxpy"`, for messages.
  std::string Describe() const;

 private:
  // An empty object would pass for a null pointer.
  template <class Raw>
  static Raw Required(const Handle<Raw>& object) {
    if (!object) [[unlikely]]
      internal::ThrowEmpty(internal::ObjectTraits<Raw>::kName);
    return object.get();
  }

  void SetRawArg(cl_uint index, size_t size, const void* value) {
    const cl_int code = api().clSetKernelArg(get(), index, size, value);
    if (code != CL_SUCCESS) [[unlikely]]
      ThrowBadArg(code, index, size);
  }
  void SetSvmArg(cl_uint index, const void* pointer);
  [[noreturn]] void ThrowBadArg(cl_int code, cl_uint index, size_t size) const;

  std::string name_;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_KERNEL_H_
