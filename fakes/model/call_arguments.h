// One call's arguments without their types, for code that treats all entry points alike.

#ifndef CLRIG_FAKES_MODEL_CALL_ARGUMENTS_H_
#define CLRIG_FAKES_MODEL_CALL_ARGUMENTS_H_

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>

#include "clrig/fakes/model/call_table.h"

namespace clrig::internal {

class CallArguments {
 public:
  template <class... Values>
  explicit CallArguments(Function function, Values... values)
      : function_(function), words_{Convert<uint64_t>(values)...} {}

  // For the lists of entry points, which give the arguments in brackets: Of(function) arguments.
  static auto Of(Function function) {
    return [function](auto... values) { return CallArguments(function, values...); };
  }

  Function function() const { return function_; }
  const CallInfo& info() const { return InfoOf(function_); }

  // Zero or null for kNoPosition.
  template <class T = const void*>
  T Get(Position position) const {
    return Convert<T>(words_[position]);
  }

  // The elements of a parameter that another one counts. None if it is null.
  template <class T>
  std::span<const T> List(Position position) const {
    const T* const list = Get<const T*>(position);
    return {list, list == nullptr ? 0 : Get<size_t>(info().slots[position].count)};
  }

  std::span<const cl_event> WaitList() const { return List<cl_event>(info().wait_list); }

  // What the call is about, if anything: the handle that it begins with, or its first event.
  const void* Subject() const {
    if (info().role == CallRole::kWait) return WaitList().empty() ? nullptr : WaitList().front();
    return info().slots[0].handle == HandleType::kNone ? nullptr : Get(0);
  }

 private:
  template <class To, class From>
  static To Convert(From value) {
    if constexpr (std::is_pointer_v<To> || std::is_pointer_v<From>) {
      return reinterpret_cast<To>(value);
    } else {
      return static_cast<To>(value);
    }
  }

  Function function_;
  std::array<uint64_t, kNoPosition + 1> words_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_CALL_ARGUMENTS_H_
