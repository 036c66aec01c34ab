// What a refused call says about the program. Only the function and the code decide, so that a real
// driver's refusals are judged as the simulator's are.

#ifndef CLRIG_FAKES_CHECK_CALLS_REFUSAL_KIND_H_
#define CLRIG_FAKES_CHECK_CALLS_REFUSAL_KIND_H_

#include <optional>
#include <string_view>

#include "fakes/check/state/objects.h"

namespace clrig::internal::check {

enum class Purpose { kOther, kRetain, kRelease, kQuery, kCommand, kBuild, kWait };

constexpr Purpose PurposeOf(std::string_view function) {
  if (function.starts_with("clRetain")) return Purpose::kRetain;
  if (function.starts_with("clRelease")) return Purpose::kRelease;
  if (function.starts_with("clEnqueue")) return Purpose::kCommand;
  if (function.starts_with("clGet") && function.ends_with("Info")) return Purpose::kQuery;
  if (function == "clBuildProgram" || function == "clCompileProgram" || function == "clLinkProgram")
    return Purpose::kBuild;
  if (function == "clFlush" || function == "clFinish" || function == "clWaitForEvents")
    return Purpose::kWait;
  return Purpose::kOther;
}

// A call that has returned.
struct EndedCall {
  std::string_view function{};
  Purpose purpose = Purpose::kOther;
  cl_int code = CL_SUCCESS;
  const void* subject = nullptr;  // the first handle that it was given
  std::optional<Type> makes{};
  std::optional<Type> null_handle{};  // the type of one that it was refused for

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
