// The arguments of a BinaryRuntime's kernels.
//
//   clrig::HostBuffer middle = runtime.Bind("decode", 1, scratch);
//   runtime.Bind("filter", 0, middle);

#ifndef CLRIG_RUNTIME_HOST_BUFFER_H_
#define CLRIG_RUNTIME_HOST_BUFFER_H_

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "clrig/runtime/buffer.h"
#include "clrig/runtime/kernel.h"

namespace clrig {
namespace internal {

struct HostBufferState;

}  // namespace internal

// A device buffer and the host memory that launches copy to and from it. Copies share both.
class HostBuffer {
 public:
  HostBuffer() = default;

  // Throws Error if this object is empty.
  const Buffer<std::byte>& device_buffer() const;

  explicit operator bool() const { return state_ != nullptr; }
  friend bool operator==(const HostBuffer&, const HostBuffer&) = default;

 private:
  friend class BinaryRuntime;

  std::shared_ptr<internal::HostBufferState> state_;
};

// What one argument of one kernel was bound to.
class Binding {
 public:
  const std::string& kernel() const { return kernel_; }
  cl_uint index() const { return index_; }

  // Empty for a value or for local memory.
  HostBuffer buffer() const {
    const auto* const buffer = std::get_if<HostBuffer>(&argument_);
    return buffer == nullptr ? HostBuffer() : *buffer;
  }
  operator HostBuffer() const { return buffer(); }  // NOLINT(google-explicit-constructor)

  friend bool operator==(const Binding&, const Binding&) = default;

 private:
  friend class BinaryRuntime;
  using Argument = std::variant<HostBuffer, std::vector<std::byte>, LocalMemory>;

  Binding(std::string kernel, cl_uint index, Argument argument)
      : kernel_(std::move(kernel)), index_(index), argument_(std::move(argument)) {}

  std::string kernel_;
  cl_uint index_;
  Argument argument_;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_HOST_BUFFER_H_
