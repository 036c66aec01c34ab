#include "clrig/fakes/mock/internal/dispatch.h"

#include "clrig/runtime/error_codes.h"

namespace clrig::internal::mock {
namespace {

using testing::internal::CallReaction;

CallReaction ReactionOf(const UntypedMethod& method) {
  void* mock = method.owner().mock();
  if (testing::Mock::IsNice(mock)) return CallReaction::kAllow;
  return testing::Mock::IsStrict(mock) ? CallReaction::kFail : CallReaction::kWarn;
}

}  // namespace

UninterestingCall::UninterestingCall(const UntypedMethod& method)
    : reaction_(ReactionOf(method)),
      message_(
          std::string("Uninteresting mock function call - taking default action specified at:\n") +
          kFallbackLocation + ":\n    Function call: " + method.name()) {}

UninterestingCall::~UninterestingCall() {
  testing::internal::ReportUninterestingCall(reaction_, message_);
}

bool UninterestingCall::IsReported(const UntypedMethod& method) {
  return ReactionOf(method) != CallReaction::kAllow ||
         testing::internal::LogIsVisible(testing::internal::kInfo);
}

void UninterestingCall::AddArguments(std::initializer_list<std::string> arguments) {
  message_ += '(';
  const char* separator = "";
  for (const std::string& argument : arguments) {
    message_ += separator + argument;
    separator = ", ";
  }
  message_ += ')';
}

void UninterestingCall::AddResult(const std::string& result) {
  message_ += "\n          Returns: " + result;
}

void UninterestingCall::AddErrorCode(const cl_int* errcode_ret) {
  if (errcode_ret != nullptr) message_ += ", with " + ErrorName(*errcode_ret) + " in errcode_ret";
}

std::string Show(const void* pointer) { return testing::PrintToString(pointer); }
std::string Show(const char* terminated_text) { return testing::PrintToString(terminated_text); }
std::string Show(ErrorCode code) { return testing::PrintToString(code); }
std::string Show(ExecutionStatus status) { return testing::PrintToString(status); }
std::string Show(cl_ulong number) { return std::to_string(number); }

}  // namespace clrig::internal::mock
