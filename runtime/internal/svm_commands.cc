#include "clrig/runtime/internal/enqueue.h"
#include "clrig/runtime/internal/queue_commands.h"

namespace clrig::internal {
namespace {

constexpr std::string_view kMemcpy = "clEnqueueSVMMemcpy";

auto Subject(size_t size) {
  return [size] { return Count(size, "byte") + " of SVM"; };
}

}  // namespace

Transfer QueueCommands::CopySvm(void* to, size_t to_size, const void* from,
                                size_t from_size) const {
  CheckSameSize(from_size, to_size, kMemcpy);
  return EnqueueTransfer(api_, kMemcpy, Subject(to_size), blocking_, sync_, [&](auto... events) {
    return api_.clEnqueueSVMMemcpy(queue_.get(), blocking_, to, from, to_size, events...);
  });
}

Transfer QueueCommands::Read(SvmBytes from, std::span<std::byte> to) const {
  return CopySvm(to.data(), to.size(), from.pointer, from.size);
}

Transfer QueueCommands::Write(SvmBytes to, std::span<const std::byte> from) const {
  return CopySvm(to.pointer, to.size, from.data(), from.size());
}

void QueueCommands::Copy(SvmBytes from, SvmBytes to) const {
  CheckSameSize(from.size, to.size, kMemcpy);
  Enqueue(api_, kMemcpy, Subject(to.size), sync_, [&](auto... events) {
    return api_.clEnqueueSVMMemcpy(queue_.get(), CL_FALSE, to.pointer, from.pointer, to.size,
                                   events...);
  });
}

void QueueCommands::Fill(SvmBytes to, std::span<const std::byte> pattern) const {
  Enqueue(api_, "clEnqueueSVMMemFill", Subject(to.size), sync_, [&](auto... events) {
    return api_.clEnqueueSVMMemFill(queue_.get(), to.pointer, pattern.data(), pattern.size(),
                                    to.size, events...);
  });
}

MappedBytes QueueCommands::Map(SvmBytes bytes, MapAccess access) const {
  return EnqueueMap(queue_, nullptr, "clEnqueueSVMMap", Subject(bytes.size), blocking_, sync_,
                    [&](cl_uint count, const cl_event* list, cl_event* event, void** pointer) {
                      *pointer = bytes.pointer;
                      return api_.clEnqueueSVMMap(queue_.get(), blocking_,
                                                  static_cast<cl_map_flags>(access), bytes.pointer,
                                                  bytes.size, count, list, event);
                    });
}

void QueueCommands::Migrate(SvmBytes bytes, cl_mem_migration_flags flags) const {
  constexpr std::string_view kCall = "clEnqueueSVMMigrateMem";
  RequireVersion(Device(api_, queue_.Info<CL_QUEUE_DEVICE>()), 2, 1, kCall);
  const void* pointer = bytes.pointer;
  Enqueue(api_, kCall, Subject(bytes.size), sync_, [&](auto... events) {
    return api_.clEnqueueSVMMigrateMem(queue_.get(), 1, &pointer, &bytes.size, flags, events...);
  });
}

void QueueCommands::Free(void* pointer) const {
  Enqueue(api_, "clEnqueueSVMFree", "an SVM buffer", sync_, [&](auto... events) {
    return api_.clEnqueueSVMFree(queue_.get(), 1, &pointer, nullptr, nullptr, events...);
  });
}

}  // namespace clrig::internal
