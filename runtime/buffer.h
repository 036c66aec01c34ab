// Typed device buffers. Sizes and offsets count elements.
//
//   clrig::Buffer<float> out(context, 1024);
//   clrig::Buffer in(context, values, CL_MEM_READ_ONLY);  // a copy of a vector, array or span

#ifndef CLRIG_RUNTIME_BUFFER_H_
#define CLRIG_RUNTIME_BUFFER_H_

#include <span>
#include <type_traits>

#include "clrig/runtime/context.h"
#include "clrig/runtime/host_memory.h"
#include "clrig/runtime/slice.h"

namespace clrig {

// A buffer or an image.
using Memory = Handle<cl_mem>;

namespace internal {

Memory CreateBuffer(const Context& context, cl_mem_flags flags, size_t count, size_t element_size,
                    const void* host);
Memory CreateSubBuffer(Api& api, cl_mem_flags flags, BufferBytes bytes);

}  // namespace internal

template <class T>
class Buffer : public Memory {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>);

 public:
  using value_type = T;

  Buffer() = default;

  // The contents are undefined until they are written.
  Buffer(const Context& context, size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE)
      : Buffer(internal::CreateBuffer(context, flags, size, sizeof(T), nullptr), size) {}

  // Copies `values` before it returns.
  Buffer(const Context& context, std::span<const T> values, cl_mem_flags flags = CL_MEM_READ_WRITE)
      : Buffer(internal::CreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, values.size(),
                                      sizeof(T), values.data()),
               values.size()) {}

  // Asks the driver for the size.
  Buffer(Api& api, cl_mem raw, Ownership ownership)
      : Memory(api, raw, ownership), size_(Info<CL_MEM_SIZE>() / sizeof(T)) {}

  // CL_MEM_USE_HOST_PTR. `host` must outlive the buffer and its commands, and holds the buffer's
  // contents only while the buffer is mapped or after it has been read into `host`.
  static Buffer Over(const Context& context, LastingSpan<T> host,
                     cl_mem_flags flags = CL_MEM_READ_WRITE) {
    return {internal::CreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, host.size(), sizeof(T),
                                   host.data()),
            host.size()};
  }

  size_t size() const { return get() == nullptr ? 0 : size_; }
  internal::BufferBytes bytes() const { return {get(), 0, size() * sizeof(T)}; }

  // For transfers and maps of a part. Makes no OpenCL object.
  DeviceSlice<T, internal::BufferBytes> Slice(size_t first, size_t count) const {
    internal::CheckSlice(first, count, size());
    return DeviceSlice<T, internal::BufferBytes>({get(), first * sizeof(T), count * sizeof(T)});
  }

  // A part that a kernel can take. Its start must be aligned to CL_DEVICE_MEM_BASE_ADDR_ALIGN.
  // With no flags it inherits this buffer's.
  Buffer SubBuffer(size_t first, size_t count, cl_mem_flags flags = 0) const {
    return {internal::CreateSubBuffer(api(), flags, Slice(first, count).bytes()), count};
  }

 private:
  Buffer(Memory memory, size_t size) : Memory(std::move(memory)), size_(size) {}

  size_t size_ = 0;
};

template <HostRange Range>
Buffer(const Context&, Range&&, cl_mem_flags = 0) -> Buffer<std::ranges::range_value_t<Range>>;

}  // namespace clrig

#endif  // CLRIG_RUNTIME_BUFFER_H_
