// What every entry point has in common: the handles that it takes, and those that a query returns.

#ifndef CLRIG_FAKES_CHECK_CALLS_HANDLES_H_
#define CLRIG_FAKES_CHECK_CALLS_HANDLES_H_

#include <optional>
#include <span>
#include <type_traits>

#include "fakes/check/calls/refusal_kind.h"
#include "fakes/check/state/checker_state.h"

namespace clrig::internal::check {

struct HandleType {
  Type type;
  cl_int invalid;
};

template <class T>
inline constexpr std::optional<HandleType> kHandleType = std::nullopt;
template <>
inline constexpr std::optional kHandleType<cl_device_id> =
    HandleType{Type::kDevice, CL_INVALID_DEVICE};
template <>
inline constexpr std::optional kHandleType<cl_context> =
    HandleType{Type::kContext, CL_INVALID_CONTEXT};
template <>
inline constexpr std::optional kHandleType<cl_command_queue> =
    HandleType{Type::kQueue, CL_INVALID_COMMAND_QUEUE};
template <>
inline constexpr std::optional kHandleType<cl_mem> =
    HandleType{Type::kMemory, CL_INVALID_MEM_OBJECT};
template <>
inline constexpr std::optional kHandleType<cl_sampler> =
    HandleType{Type::kSampler, CL_INVALID_SAMPLER};
template <>
inline constexpr std::optional kHandleType<cl_program> =
    HandleType{Type::kProgram, CL_INVALID_PROGRAM};
template <>
inline constexpr std::optional kHandleType<cl_kernel> =
    HandleType{Type::kKernel, CL_INVALID_KERNEL};
template <>
inline constexpr std::optional kHandleType<cl_event> = HandleType{Type::kEvent, CL_INVALID_EVENT};

// A handle that is a finding if the call is refused for it: one that is released but was handed out
// by a query, or with no object, one that the checker does not know.
struct Doubt {
  const void* handle = nullptr;
  HandleType type{Type::kDevice, CL_SUCCESS};
  std::shared_ptr<Object> object{};
};

// What a call was given.
struct Handles {
  const void* first = nullptr;
  std::optional<HandleType> null{};
  Doubt doubt{};
};

// Is shown a call's parameters in their order, and holds the lock meanwhile.
class HandleCheck {
 public:
  HandleCheck(CheckerState& state, Purpose purpose)
      : state_(state), lock_(state.mutex), purpose_(purpose) {
    state.NoteCall();
  }

  template <class T>
  void See([[maybe_unused]] T parameter) {
    using Element = std::remove_pointer_t<T>;
    if constexpr (std::is_same_v<T, cl_uint>) {
      count_ = parameter;
    } else if constexpr (kHandleType<T>.has_value()) {
      See(parameter, *kHandleType<T>);
    } else if constexpr (std::is_const_v<Element> &&
                         kHandleType<std::remove_const_t<Element>>.has_value()) {
      // A list follows its length.
      for (const auto handle : std::span(parameter, parameter == nullptr ? 0 : count_)) See(handle);
    } else if constexpr (std::is_same_v<T, cl_event*>) {
      // The call makes a command, so the events before this were its wait list.
      if (answer_ == CL_INVALID_EVENT) answer_ = CL_INVALID_EVENT_WAIT_LIST;
      if (handles_.doubt.type.invalid == CL_INVALID_EVENT)
        handles_.doubt.type.invalid = CL_INVALID_EVENT_WAIT_LIST;
    }
  }

  // What to return in place of forwarding the call, if anything.
  std::optional<cl_int> answer() const { return answer_; }
  Handles TakeHandles() { return std::move(handles_); }

 private:
  void See(const void* handle, HandleType type);
  void Released(Object& object);

  CheckerState& state_;
  const std::lock_guard<std::mutex> lock_;
  const Purpose purpose_;
  cl_uint count_ = 0;
  std::optional<cl_int> answer_;
  Handles handles_;
};

// Both take the lock themselves.
void NoteRefusal(CheckerState& state, EndedCall call, const Handles& handles);

// After a query has succeeded.
void NoteAnswer(CheckerState& state, cl_uint parameter, size_t size, const void* value);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_CALLS_HANDLES_H_
