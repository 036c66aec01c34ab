// What every entry point has in common: the handles that it takes, and those that a query returns.

#ifndef CLRIG_FAKES_CHECK_CALLS_HANDLES_H_
#define CLRIG_FAKES_CHECK_CALLS_HANDLES_H_

#include <optional>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/call_arguments.h"
#include "fakes/check/calls/refusal_kind.h"
#include "fakes/check/state/checker_state.h"

namespace clrig::internal::check {

struct HandleKind {
  Type type;
  cl_int invalid;
};

// Nothing for a platform, which the checker does not follow.
std::optional<HandleKind> KindOf(HandleType type);

// A handle that is a finding if the call is refused for it: one that is released but was handed out
// by a query, or with no object, one that the checker does not know.
struct Doubt {
  const void* handle = nullptr;
  HandleKind type{Type::kDevice, CL_SUCCESS};
  std::shared_ptr<Object> object{};
};

// What a call was given.
struct Handles {
  const void* first = nullptr;
  std::optional<HandleKind> null{};
  Doubt doubt{};
};

// Looks at each handle that a call is given, and holds the lock while it lives.
class HandleCheck {
 public:
  HandleCheck(CheckerState& state, const CallArguments& call);

  // What to return in place of forwarding the call, if anything.
  std::optional<cl_int> answer() const { return answer_; }
  Handles TakeHandles() { return std::move(handles_); }

 private:
  void See(const void* handle, HandleKind type);
  void Released(Object& object);

  CheckerState& state_;
  const Lock lock_;
  const CallRole role_;
  std::optional<cl_int> answer_;
  Handles handles_;
};

// Both take the lock themselves.
void NoteRefusal(CheckerState& state, EndedCall call, const Handles& handles);

// After a query has succeeded.
void NoteAnswer(CheckerState& state, cl_uint parameter, size_t size, const void* value);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_CALLS_HANDLES_H_
