// What an entry point does and where its parameters are, read off its line in entry_points.h. So a
// new entry point is traced without a word here.

#ifndef CLRIG_FAKES_TRACE_INTERNAL_SIGNATURE_H_
#define CLRIG_FAKES_TRACE_INTERNAL_SIGNATURE_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include "clrig/fakes/trace/records.h"

namespace clrig::internal::trace {

// A parameter's position.
enum class Parameter : uint8_t { kFirst, kSecond, kThird, kFourth, kNone = 15 };

struct Signature {
  // `names` is as in "(command_queue, event)".
  constexpr Signature(const char* name, std::string_view names)
      : function(name),
        role(RoleOf(name)),
        queue(Find(names, {"command_queue"})),
        wait_count(Find(names, {"num_events_in_wait_list", "num_events"})),
        wait_list(Find(names, {"event_wait_list", "event_list"})),
        event(Find(names, {"event"})),
        blocking(Find(names, {"blocking_read", "blocking_write", "blocking_map", "blocking_copy"})),
        kernel(Find(names, {"kernel", "source_kernel"})),
        global_size(Find(names, {"global_work_size"})),
        bytes(Find(names, {"size"})),
        region(Find(names, {"region"})),
        memory(Find(names, {"buffer", "image", "memobj", "src_buffer", "src_image"})),
        destination(Find(names, {"dst_buffer", "dst_image"})) {}

  const char* function;
  Role role;
  Parameter queue, wait_count, wait_list, event, blocking, kernel, global_size, bytes, region,
      memory, destination;

 private:
  static constexpr Parameter Find(std::string_view names,
                                  std::initializer_list<std::string_view> wanted) {
    for (uint8_t position = 0; names.size() > 1; ++position) {
      names.remove_prefix(names.find_first_not_of("(, "));
      const std::string_view name = names.substr(0, names.find_first_of(",)"));
      if (std::ranges::find(wanted, name) != wanted.end()) return Parameter{position};
      names.remove_prefix(name.size());
    }
    return Parameter::kNone;
  }

  static constexpr Role RoleOf(std::string_view name) {
    if (name.starts_with("clEnqueueMarker")) return Role::kMarker;
    if (name.starts_with("clEnqueueBarrier") || name == "clEnqueueWaitForEvents")
      return Role::kBarrier;
    if (name.starts_with("clEnqueue"))
      return name.ends_with("Kernel") || name.ends_with("Task") ? Role::kLaunch : Role::kMemory;
    if (name == "clFlush") return Role::kFlush;
    if (name == "clFinish") return Role::kFinish;
    if (name == "clWaitForEvents") return Role::kWait;
    if (name == "clGetEventInfo") return Role::kPoll;
    if (name == "clCreateUserEvent") return Role::kCreateUserEvent;
    if (name == "clSetUserEventStatus") return Role::kSetUserEvent;
    return Role::kOther;
  }
};

// One call's arguments, without their types.
class Arguments {
 public:
  template <class... Values>
  explicit Arguments(const Signature& signature, Values... values)
      : signature_(signature), words_{WordOf(values)...} {
    static_assert(sizeof...(Values) <= static_cast<size_t>(Parameter::kNone));
  }

  const Signature& signature() const { return signature_; }

  // Zero or null for Parameter::kNone.
  template <class T = const void*>
  T Get(Parameter parameter) const {
    const uint64_t word = words_[static_cast<size_t>(parameter)];
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(word);
    } else {
      return static_cast<T>(word);
    }
  }

 private:
  template <class T>
  static uint64_t WordOf(T value) {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<uintptr_t>(value);
    } else {
      return static_cast<uint64_t>(value);
    }
  }

  const Signature& signature_;
  std::array<uint64_t, static_cast<size_t>(Parameter::kNone) + 1> words_;
};

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_INTERNAL_SIGNATURE_H_
