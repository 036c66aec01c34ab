#include "clrig/fakes/faults/fault_injector.h"

#include <array>
#include <type_traits>

#include "clrig/fakes/faults/injection.h"
#include "clrig/fakes/model/call_result.h"

namespace clrig {
namespace {

using internal::Function;
using internal::faults::ErasedArgument;
using internal::faults::Injection;

template <Function kFunction, class Result, class... Args>
Result Pass(Injection& injection, Result (Api::*member)(Args...), Args... args) {
  injection.NoteCall();
  if constexpr (internal::faults::CanFail(kFunction)) {
    if (injection.IsActive()) {
      const std::array<ErasedArgument, sizeof...(Args)> arguments = {{{&typeid(Args), &args}...}};
      const Injection::Call call(injection, kFunction, arguments);
      if (call.code() != CL_SUCCESS) return internal::ResultFor<Result>(call.code(), args...);
      return (injection.target().*member)(args...);
    }
  }
  return (injection.target().*member)(args...);
}

}  // namespace

FaultInjector::FaultInjector(Api& target, const FaultPlan& plan)
    : ForwardingApi(target), injection_(std::make_unique<Injection>(target)) {
  for (const Fault& fault : plan) Add(fault);
}

FaultInjector::~FaultInjector() = default;

void FaultInjector::Add(const Fault& fault) { injection_->Add(fault); }

FaultPlan FaultInjector::Unreached() const { return injection_->Unreached(); }

#define CLRIG_DEFINE(Result, name, parameters, arguments)            \
  Result FaultInjector::name parameters {                            \
    return [this](auto... args) {                                    \
      return Pass<Function::name>(*injection_, &Api::name, args...); \
    } arguments;                                                     \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig
