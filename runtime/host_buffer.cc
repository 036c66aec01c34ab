#include "clrig/runtime/host_buffer.h"

#include "clrig/runtime/internal/launch.h"

namespace clrig {

const Buffer<std::byte>& HostBuffer::device_buffer() const {
  if (state_ == nullptr) internal::ThrowEmpty("host buffer");
  return state_->buffer;
}

}  // namespace clrig
