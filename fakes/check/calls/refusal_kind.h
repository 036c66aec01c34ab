// What a refused call says about the program. Only the call and its code decide, so that a real
// driver's refusals are judged as the simulator's are.

#ifndef CLRIG_FAKES_CHECK_CALLS_REFUSAL_KIND_H_
#define CLRIG_FAKES_CHECK_CALLS_REFUSAL_KIND_H_

#include <optional>

#include "clrig/fakes/model/call_table.h"
#include "fakes/check/state/objects.h"

namespace clrig::internal::check {

// A call that has returned.
struct EndedCall {
  CallRole role() const { return RoleOf(function); }

  Function function = Function::kAny;
  cl_int code = CL_SUCCESS;
  const void* subject = nullptr;  // the first handle that it was given
  std::optional<Type> makes{};
  std::optional<Type> null_handle{};  // the type of one that it was refused for

  bool is_invalid_anywhere = false;
  bool has_no_fallback = false;

  // Of a query.
  cl_uint parameter = 0;
  bool has_an_answer = false;  // though it was refused, so it left too little room
};

enum class RefusalKind {
  kHarmless,
  kLack,       // of a feature or a resource, which a program may find out by asking for it
  kRetriable,  // a mistake, unless the program tries again at once
  kMistake,
};

RefusalKind KindOfRefusal(const EndedCall& call);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_CALLS_REFUSAL_KIND_H_
