// Coarse-grained shared virtual memory. A Queue reads, writes, copies, fills and maps it as it does
// a Buffer.
//
//   clrig::SvmBuffer<int> nodes(context, 1024);
//   std::ranges::fill(queue.Map(nodes), 0);
//   queue.Launch(kernel.SetArgs(nodes), nodes.size());
//   queue.Free(std::move(nodes));

#ifndef CLRIG_RUNTIME_SVM_BUFFER_H_
#define CLRIG_RUNTIME_SVM_BUFFER_H_

#include <memory>
#include <type_traits>

#include "clrig/runtime/context.h"
#include "clrig/runtime/slice.h"

namespace clrig {
namespace internal {

struct SvmDeleter {
  void operator()(void* pointer) const noexcept;
  Handle<cl_context> context;
};

using SvmAllocation = std::unique_ptr<void, SvmDeleter>;

SvmAllocation AllocateSvm(const Context& context, cl_svm_mem_flags flags, size_t count,
                          size_t element_size, size_t alignment);

}  // namespace internal

// The destructor frees the memory at once: finish its commands first, or use Queue::Free.
template <class T>
class SvmBuffer {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>);

 public:
  using value_type = T;

  SvmBuffer() = default;

  // Throws an Error with CL_INVALID_OPERATION if no device of the context has SVM.
  SvmBuffer(const Context& context, size_t size, cl_svm_mem_flags flags = CL_MEM_READ_WRITE)
      : allocation_(internal::AllocateSvm(context, flags, size, sizeof(T), alignof(T))),
        size_(size) {}

  // The address that host and device share. The host may use the memory only while it is mapped.
  T* get() const { return static_cast<T*>(allocation_.get()); }

  size_t size() const { return allocation_ ? size_ : 0; }
  internal::SvmBytes bytes() const { return {get(), size() * sizeof(T)}; }

  DeviceSlice<T, internal::SvmBytes> Slice(size_t first, size_t count) const {
    internal::CheckSlice(first, count, size());
    return DeviceSlice<T, internal::SvmBytes>({get() + first, count * sizeof(T)});
  }

  // Hands the memory to the caller to free, and leaves this object empty.
  [[nodiscard]] T* Detach() { return static_cast<T*>(allocation_.release()); }

 private:
  internal::SvmAllocation allocation_;
  size_t size_ = 0;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_SVM_BUFFER_H_
