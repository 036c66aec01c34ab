// What every entry point has in common: the handles that it takes, and those that a query returns.

#ifndef CLRIG_FAKES_CHECK_INTERNAL_HANDLES_H_
#define CLRIG_FAKES_CHECK_INTERNAL_HANDLES_H_

#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "clrig/fakes/check/internal/model.h"

namespace clrig::internal::check {

enum class Purpose { kOther, kRetain, kRelease, kQuery };

constexpr Purpose PurposeOf(std::string_view function) {
  if (function.starts_with("clRetain")) return Purpose::kRetain;
  if (function.starts_with("clRelease")) return Purpose::kRelease;
  return function.starts_with("clGet") && function.ends_with("Info") ? Purpose::kQuery
                                                                     : Purpose::kOther;
}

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

// A released handle that a query has handed out, and whose object may have ended since. With no
// object, one that is released but was never seen.
struct Borrowed {
  std::shared_ptr<Object> object{};
  cl_int invalid = CL_SUCCESS;
};

// Is shown a call's parameters in their order, and holds the lock meanwhile.
class HandleCheck {
 public:
  HandleCheck(Model& model, Purpose purpose)
      : model_(model), lock_(model.mutex), purpose_(purpose) {
    model.NoteCall();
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
    }
  }

  // What to return in place of forwarding the call, if anything.
  std::optional<cl_int> answer() const { return answer_; }
  const Borrowed& borrowed() const { return borrowed_; }

 private:
  void See(const void* handle, HandleType type);
  void Released(Object& object);

  Model& model_;
  const std::lock_guard<std::mutex> lock_;
  const Purpose purpose_;
  cl_uint count_ = 0;
  std::optional<cl_int> answer_;
  Borrowed borrowed_;
};

// Both take the lock themselves.
void NoteCode(Model& model, const Borrowed& borrowed, cl_int code);

// After a query has succeeded.
void NoteAnswer(Model& model, cl_uint parameter, size_t size, const void* value);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_INTERNAL_HANDLES_H_
