#include "clrig/fakes/trace/tracer.h"

#include <type_traits>
#include <utility>

#include "clrig/fakes/model/call_result.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/trace/log.h"
#include "fakes/trace/internal/recorder.h"

namespace clrig {
namespace {

using internal::Function;
using internal::trace::Recorder;

// One instance serves all entry points of the same type.
template <class Result, class... Parameters>
class Forward {
 public:
  Forward(const ForwardingApi& table, Recorder& recorder, Function function,
          Result (Api::*member)(Parameters...))
      : table_(table), recorder_(recorder), function_(function), member_(member) {}

  Result operator()(Parameters... values) const {
    const internal::report::CallScope scope(NameOf(function_), &table_);
    cl_int spare = CL_SUCCESS;
    const cl_int& errcode = internal::LendErrcode(spare, values...);
    const internal::CallArguments arguments(function_, values...);
    recorder_.Begin(arguments);
    if constexpr (std::is_void_v<Result>) {
      (table_.target().*member_)(values...);
      recorder_.End(arguments, CL_SUCCESS, nullptr);
    } else {
      const Result result = (table_.target().*member_)(values...);
      if constexpr (std::is_pointer_v<Result>) {
        recorder_.End(arguments, errcode, result);
      } else {
        recorder_.End(arguments, result, nullptr);
      }
      return result;
    }
  }

 private:
  const ForwardingApi& table_;
  Recorder& recorder_;
  Function function_;
  Result (Api::*member_)(Parameters...);
};

}  // namespace

Tracer::Tracer(Api& target, Api& driver)
    : Tracer(target, driver, std::make_unique<internal::trace::Log>()) {}

Tracer::Tracer(Api& target, Api& driver, std::unique_ptr<internal::trace::Log> log)
    : ForwardingApi(target),
      log_(std::move(log)),
      recorder_(std::make_unique<Recorder>(driver, *log_)) {}

Tracer::~Tracer() = default;

#define CLRIG_DEFINE(Result, name, parameters, arguments)                    \
  Result Tracer::name parameters {                                           \
    return Forward(*this, *recorder_, Function::name, &Api::name) arguments; \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig
