#include "clrig/runtime/mapping.h"

#include "clrig/runtime/internal/enqueue.h"

namespace clrig::internal {

MappedBytes::~MappedBytes() {
  if (pointer_ == nullptr) return;
  Quietly([this] {
    Event unmapped;
    Unmap({.event = &unmapped});
    unmapped.Wait();
  });
}

void MappedBytes::Hold(void* pointer, Event map) {
  pointer_ = pointer;
  map_ = std::move(map);
}

void* MappedBytes::Get() {
  if (pointer_ == nullptr)
    throw Error("clrig::Mapping", CL_INVALID_OPERATION, "the memory is no longer mapped");
  if (map_) {
    map_.Wait();
    map_ = {};
  }
  return pointer_;
}

void MappedBytes::Unmap(const Sync& sync) {
  if (pointer_ == nullptr)
    throw Error("clrig::Mapping::Unmap", CL_INVALID_OPERATION, "the memory is no longer mapped");
  Sync ordered = sync;
  if (map_) ordered.after.Add(map_);  // the queue may be out of order
  Api& api = queue_.api();
  Enqueue(api, memory_ ? "clEnqueueUnmapMemObject" : "clEnqueueSVMUnmap", "a mapping", ordered,
          [&](cl_uint count, const cl_event* list, cl_event* event) {
            return memory_ ? api.clEnqueueUnmapMemObject(queue_.get(), memory_.get(), pointer_,
                                                         count, list, event)
                           : api.clEnqueueSVMUnmap(queue_.get(), pointer_, count, list, event);
          });
  pointer_ = nullptr;
}

void MappedBytes::Swap(MappedBytes& other) noexcept {
  std::swap(queue_, other.queue_);
  std::swap(memory_, other.memory_);
  std::swap(pointer_, other.pointer_);
  std::swap(map_, other.map_);
}

}  // namespace clrig::internal
