#ifndef CLRIG_FAKES_MOCK_INTERNAL_CALL_ACTION_H_
#define CLRIG_FAKES_MOCK_INTERNAL_CALL_ACTION_H_

#include <type_traits>
#include <utility>

#include <gmock/gmock.h>

#include "clrig/fakes/mock/internal/call.h"
#include "clrig/fakes/mock/internal/codes.h"

namespace clrig::internal::mock {

// An action for any entry point. `Body` is called as body.template operator()<Result>(call), with
// the C result type, or with void where DoAll discards the result.
template <typename Body>
class CallAction {
 public:
  explicit CallAction(Body body) : body_(std::move(body)) {}

  template <typename Result, typename... Args>
  operator testing::Action<Result(Args...)>() const {  // NOLINT(google-explicit-constructor)
    using RawResult = std::conditional_t<std::is_same_v<Result, ErrorCode>, cl_int, Result>;
    return [body = body_](Args... args) -> Result {
      return static_cast<RawResult>(
          body.template operator()<RawResult>(Call<RawParameter<Args>...>(args...)));
    };
  }

 private:
  Body body_;
};

}  // namespace clrig::internal::mock

#endif  // CLRIG_FAKES_MOCK_INTERNAL_CALL_ACTION_H_
