// What every clEnqueue* call has in common.

#ifndef CLRIG_RUNTIME_INTERNAL_ENQUEUE_H_
#define CLRIG_RUNTIME_INTERNAL_ENQUEUE_H_

#include <string_view>
#include <utility>

#include "clrig/runtime/mapping.h"
#include "clrig/runtime/transfer.h"

namespace clrig::internal {

// Runs `enqueue(wait_count, wait_list, event)`. Returns the event if it is `wanted`.
template <class Subject, class Function>
Event EnqueueFor(Api& api, std::string_view call, const Subject& subject, const WaitList& after,
                 bool wanted, const Function& enqueue) {
  cl_event event = nullptr;
  Check(enqueue(after.size(), after.data(), wanted ? &event : nullptr), call, subject);
  return wanted ? Event(api, event, Ownership::kAdopt) : Event();
}

template <class Subject, class Function>
void Enqueue(Api& api, std::string_view call, const Subject& subject, const Sync& sync,
             const Function& enqueue) {
  if (sync.event == nullptr) {
    Check(enqueue(sync.after.size(), sync.after.data(), nullptr), call, subject);
  } else {
    *sync.event = EnqueueFor(api, call, subject, sync.after, true, enqueue);
  }
}

// Returns an empty Transfer if `blocking`.
template <class Subject, class Function>
Transfer EnqueueTransfer(Api& api, std::string_view call, const Subject& subject, cl_bool blocking,
                         const Sync& sync, const Function& enqueue) {
  if (blocking == CL_TRUE) {
    Enqueue(api, call, subject, sync, enqueue);
    return {};
  }
  Transfer transfer(EnqueueFor(api, call, subject, sync.after, true, enqueue));
  if (sync.event != nullptr) *sync.event = transfer.event();
  return transfer;
}

// Runs `map(wait_count, wait_list, event, &pointer)`.
template <class Subject, class Function>
MappedBytes EnqueueMap(const Handle<cl_command_queue>& queue, cl_mem memory, std::string_view call,
                       const Subject& subject, cl_bool blocking, const Sync& sync,
                       const Function& map) {
  MappedBytes mapped(queue, {queue.api(), memory, Ownership::kRetain});
  void* pointer = nullptr;
  const auto enqueue = [&](cl_uint count, const cl_event* list, cl_event* event) {
    return map(count, list, event, &pointer);
  };
  if (blocking == CL_TRUE) {
    Enqueue(queue.api(), call, subject, sync, enqueue);
    mapped.Hold(pointer, {});
  } else {
    Event event = EnqueueFor(queue.api(), call, subject, sync.after, true, enqueue);
    mapped.Hold(pointer, std::move(event));
    if (sync.event != nullptr) *sync.event = mapped.map_event();
  }
  return mapped;
}

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_ENQUEUE_H_
