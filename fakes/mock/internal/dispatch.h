// Takes a call of a MockApi method to its mocker or, if no test has named it, to the fallback.

#ifndef CLRIG_FAKES_MOCK_INTERNAL_DISPATCH_H_
#define CLRIG_FAKES_MOCK_INTERNAL_DISPATCH_H_

#include <initializer_list>
#include <string>
#include <type_traits>

#include <gmock/gmock.h>

#include "clrig/fakes/mock/internal/call.h"
#include "clrig/fakes/mock/internal/codes.h"
#include "clrig/fakes/mock/internal/method.h"

namespace clrig::internal::mock {

// Reports an uninteresting call as a FunctionMocker would for a nice, naggy or strict mock.
class UninterestingCall {
 public:
  explicit UninterestingCall(const UntypedMethod& method);
  UninterestingCall(const UninterestingCall&) = delete;
  UninterestingCall& operator=(const UninterestingCall&) = delete;
  // Reports here, so that a call that throws is reported too.
  ~UninterestingCall();

  static bool IsReported(const UntypedMethod& method);

  void AddArguments(std::initializer_list<std::string> arguments);
  void AddResult(const std::string& result);
  void AddErrorCode(const cl_int* errcode_ret);

 private:
  testing::internal::CallReaction reaction_;
  std::string message_;
};

// The first prints what a pointer holds, and never what it points to.
std::string Show(const void* pointer);
std::string Show(const char* terminated_text);
std::string Show(ErrorCode code);
std::string Show(ExecutionStatus status);
std::string Show(cl_ulong number);

template <typename T>
  requires std::is_function_v<T>
std::string Show(T* callback) {
  return Show(reinterpret_cast<const void*>(callback));
}

template <typename Result, typename... Args>
class Dispatch {
 public:
  explicit Dispatch(Method<Result(Args...)>& method) : method_(method) {}

  Result operator()(Args... args) const {
    if (UntypedMocker* mocker = method_.FindMocker()) {
      return static_cast<CallableMocker<Result, Args...>*>(mocker)->Invoke(args...);
    }
    return UninterestingCall::IsReported(method_) ? FallBackAndReport(args...) : FallBack(args...);
  }

 private:
  Result FallBack(Args... args) const {
    return (method_.owner().fallback().*method_.member())(args...);
  }

  Result FallBackAndReport(Args... args) const {
    UninterestingCall report(method_);
    report.AddArguments({Show(ShownParameter<Args>(args))...});
    if constexpr (std::is_void_v<Result>) {
      FallBack(args...);
    } else {
      const Result result = FallBack(args...);  // NOLINT(misc-misplaced-const)
      report.AddResult(Show(ShownResult<Result>(result)));
      if constexpr (kHas<Call<Args...>, "errcode_ret">) {
        report.AddErrorCode(Get<"errcode_ret">(Call(args...)));
      }
      return result;
    }
  }

  Method<Result(Args...)>& method_;
};

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_DISPATCH_H_
