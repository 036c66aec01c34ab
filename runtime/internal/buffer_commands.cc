#include <string>

#include "clrig/runtime/internal/enqueue.h"
#include "clrig/runtime/internal/queue_commands.h"

namespace clrig::internal {
namespace {

auto Subject(BufferBytes bytes) {
  return
      [bytes] { return Count(bytes.size, "byte") + " at offset " + std::to_string(bytes.offset); };
}

}  // namespace

void QueueCommands::CheckSameSize(size_t from, size_t to, std::string_view call) {
  if (from == to) return;
  throw Error(call, CL_INVALID_VALUE,
              "the source has " + Count(from, "byte") + " and the destination " +
                  std::to_string(to) + "; use Slice for a part");
}

Transfer QueueCommands::Read(BufferBytes from, std::span<std::byte> to) const {
  constexpr std::string_view kCall = "clEnqueueReadBuffer";
  CheckSameSize(from.size, to.size(), kCall);
  return EnqueueTransfer(api_, kCall, Subject(from), blocking_, sync_, [&](auto... events) {
    return api_.clEnqueueReadBuffer(queue_.get(), from.buffer, blocking_, from.offset, from.size,
                                    to.data(), events...);
  });
}

Transfer QueueCommands::Write(BufferBytes to, std::span<const std::byte> from) const {
  constexpr std::string_view kCall = "clEnqueueWriteBuffer";
  CheckSameSize(from.size(), to.size, kCall);
  return EnqueueTransfer(api_, kCall, Subject(to), blocking_, sync_, [&](auto... events) {
    return api_.clEnqueueWriteBuffer(queue_.get(), to.buffer, blocking_, to.offset, to.size,
                                     from.data(), events...);
  });
}

void QueueCommands::Copy(BufferBytes from, BufferBytes to) const {
  constexpr std::string_view kCall = "clEnqueueCopyBuffer";
  CheckSameSize(from.size, to.size, kCall);
  Enqueue(api_, kCall, Subject(from), sync_, [&](auto... events) {
    return api_.clEnqueueCopyBuffer(queue_.get(), from.buffer, to.buffer, from.offset, to.offset,
                                    from.size, events...);
  });
}

void QueueCommands::Fill(BufferBytes to, std::span<const std::byte> pattern) const {
  const auto subject = [&] {
    return Subject(to)() + ", with a pattern of " + Count(pattern.size(), "byte");
  };
  Enqueue(api_, "clEnqueueFillBuffer", subject, sync_, [&](auto... events) {
    return api_.clEnqueueFillBuffer(queue_.get(), to.buffer, pattern.data(), pattern.size(),
                                    to.offset, to.size, events...);
  });
}

MappedBytes QueueCommands::Map(BufferBytes bytes, MapAccess access) const {
  return EnqueueMap(queue_, bytes.buffer, "clEnqueueMapBuffer", Subject(bytes), blocking_, sync_,
                    [&](cl_uint count, const cl_event* list, cl_event* event, void** pointer) {
                      cl_int code = CL_SUCCESS;
                      *pointer = api_.clEnqueueMapBuffer(
                          queue_.get(), bytes.buffer, blocking_, static_cast<cl_map_flags>(access),
                          bytes.offset, bytes.size, count, list, event, &code);
                      return code;
                    });
}

}  // namespace clrig::internal
