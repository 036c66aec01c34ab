// What a recorder knows of the program's handles. It forgets each when the program releases it.

#ifndef CLRIG_FAKES_TRACE_INTERNAL_OBJECTS_H_
#define CLRIG_FAKES_TRACE_INTERNAL_OBJECTS_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "clrig/fakes/report/name_scope.h"

namespace clrig::internal::trace {

// Not thread-safe.
class Objects {
 public:
  struct Queue {
    uint32_t number = 0;
    bool out_of_order = false;
    bool profiles = false;
    uint64_t ended_through = 0;  // the serial number up to which the host saw its commands end
  };

  struct Object {
    std::string name{};  // of a kernel or a memory object
    uint64_t references = 1;

    // Of an event.
    uint64_t serial = 0;
    const void* queue = nullptr;
    bool seen_to_end = false;
    bool measured = false;
  };

  // They are numbered as the checker numbers them.
  void AddQueue(const void* handle, bool out_of_order, bool profiles) {
    queues_[handle] = {++counts_["queue"], out_of_order, profiles};
  }
  void AddMemory(const void* handle, std::string_view noun) {
    Add(handle,
        {.name = report::NameOrNumber(noun, report::NameScope::Current(), ++counts_[noun])});
  }
  void Add(const void* handle, Object object) { objects_[handle] = std::move(object); }

  // Null if it is unknown.
  Queue* FindQueue(const void* handle) { return Find(queues_, handle); }
  Object* Find(const void* handle) { return Find(objects_, handle); }

  std::string NameOf(const void* handle) {
    const Object* const object = Find(handle);
    return object == nullptr ? "" : object->name;
  }

  void Retain(const void* handle) {
    if (Object* const object = Find(handle)) ++object->references;
  }
  void Release(const void* handle) {
    Object* const object = Find(handle);
    if (object != nullptr && --object->references == 0) objects_.erase(handle);
  }

 private:
  template <class T>
  static T* Find(std::unordered_map<const void*, T>& map, const void* handle) {
    const auto found = map.find(handle);
    return found == map.end() ? nullptr : &found->second;
  }

  std::unordered_map<const void*, Queue> queues_;  // kept, since an event can lend its queue
  std::unordered_map<const void*, Object> objects_;
  std::map<std::string_view, uint32_t> counts_;
};

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_INTERNAL_OBJECTS_H_
