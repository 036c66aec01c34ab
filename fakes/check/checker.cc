#include "clrig/fakes/check/checker.h"

#include <tuple>
#include <type_traits>

#include "clrig/fakes/check/internal/handles.h"
#include "clrig/fakes/check/internal/monitor.h"
#include "clrig/fakes/report/internal/collector.h"
#include "clrig/fakes/table/internal/call_result.h"

namespace clrig {
namespace {

using internal::check::HandleCheck;
using internal::check::Model;
using internal::check::Monitor;
using internal::check::Purpose;

template <Purpose kPurpose, class Result, class... Args>
Result Check(Monitor& monitor, const char* function, Result (Api::*member)(Args...), Args... args) {
  const internal::report::CallScope scope(function, &monitor);
  Model& model = monitor.model();
  internal::check::Borrowed borrowed;
  {
    HandleCheck check(model, kPurpose);
    (check.See(args), ...);
    if (const std::optional<cl_int> code = check.answer())
      return internal::ResultFor<Result>(*code, args...);
    borrowed = check.borrowed();
  }
  if constexpr (std::is_void_v<Result>) {
    (monitor.*member)(args...);
  } else {
    const Result result = (monitor.*member)(args...);
    if constexpr (kPurpose == Purpose::kQuery && sizeof...(Args) == 5) {
      const auto [object, parameter, size, value, size_ret] = std::tuple(args...);
      if (result == CL_SUCCESS)
        NoteAnswer(model, parameter, size_ret == nullptr ? size : *size_ret, value);
    }
    if (borrowed.invalid != CL_SUCCESS)
      NoteCode(model, borrowed, internal::CodeOf(result, args...));
    model.Settle();
    return result;
  }
}

}  // namespace

Checker::Checker(Api& target)
    : collector_(std::make_unique<internal::report::Collector>()),
      monitor_(std::make_unique<Monitor>(target, *collector_)) {}

Checker::Checker(Api& target, internal::report::Sink& sink)
    : monitor_(std::make_unique<Monitor>(target, sink)) {}

Checker::~Checker() = default;

std::vector<Finding> Checker::TakeFindings() {
  monitor_->model().Settle();
  return collector_ ? collector_->Take() : std::vector<Finding>();
}

std::vector<Finding> Checker::TakeFinalFindings(bool succeeded) {
  monitor_->model().Settle();
  return collector_ ? collector_->Finish(succeeded) : std::vector<Finding>();
}

#define CLRIG_DEFINE(Result, name, parameters, arguments)                                     \
  Result Checker::name parameters {                                                           \
    return [this](auto... args) {                                                             \
      return Check<internal::check::PurposeOf(#name)>(*monitor_, #name, &Api::name, args...); \
    } arguments;                                                                              \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig
