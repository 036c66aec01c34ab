#include "clrig/fakes/trace/tracer.h"

#include <type_traits>
#include <utility>

#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/trace/log.h"
#include "fakes/trace/internal/recorder.h"

namespace clrig {
namespace {

using internal::trace::Arguments;
using internal::trace::Recorder;
using internal::trace::Signature;

// A call that returns an object tells its code through its last parameter, which may be null.
cl_int* LendErrcode(cl_int& /*spare*/) { return nullptr; }

template <class First, class... Rest>
cl_int* LendErrcode(cl_int& spare, [[maybe_unused]] First& first, Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0 && std::is_same_v<First, cl_int*>) {
    if (first == nullptr) first = &spare;
    return first;
  } else {
    return LendErrcode(spare, rest...);
  }
}

// One instance serves all entry points of the same type.
template <class Result, class... Parameters>
class Forward {
 public:
  Forward(const ForwardingApi& table, Recorder& recorder, const Signature& signature,
          Result (Api::*member)(Parameters...))
      : table_(table), recorder_(recorder), signature_(signature), member_(member) {}

  Result operator()(Parameters... values) const {
    const internal::report::CallScope scope(signature_.function, &table_);
    cl_int spare = CL_SUCCESS;
    const cl_int* const errcode = LendErrcode(spare, values...);
    const Arguments arguments(signature_, values...);
    recorder_.Begin(arguments);
    if constexpr (std::is_void_v<Result>) {
      (table_.target().*member_)(values...);
      recorder_.End(arguments, CL_SUCCESS, nullptr);
    } else {
      const Result result = (table_.target().*member_)(values...);
      if constexpr (std::is_pointer_v<Result>) {
        recorder_.End(arguments, errcode == nullptr ? CL_SUCCESS : *errcode, result);
      } else {
        recorder_.End(arguments, result, nullptr);
      }
      return result;
    }
  }

 private:
  const ForwardingApi& table_;
  Recorder& recorder_;
  const Signature& signature_;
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

#define CLRIG_DEFINE(Result, name, parameters, arguments)                \
  Result Tracer::name parameters {                                       \
    static constexpr Signature kSignature(#name, #arguments);            \
    return Forward(*this, *recorder_, kSignature, &Api::name) arguments; \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig
