#include "clrig/fakes/faults/fault.h"

#include <stdexcept>
#include <utility>

#include "clrig/fakes/faults/spec.h"
#include "clrig/runtime/error_codes.h"

namespace clrig {
namespace {

using internal::Function;
using internal::faults::Effect;
using internal::faults::FunctionNamed;
using internal::faults::Spec;

void Require(bool condition, const Spec& spec, const char* complaint) {
  if (!condition) throw std::invalid_argument(NameOf(spec.function) + std::string(complaint));
}

Spec Validated(Spec spec) {
  if (spec.number == 0) throw std::invalid_argument("calls count from 1");
  if (spec.code && *spec.code >= 0)
    throw std::invalid_argument("an error code is negative, and " + std::to_string(*spec.code) +
                                " is not");
  const Function function = spec.function;
  Require(internal::faults::CanFail(function), spec, " cannot fail");
  Require(!spec.code || InfoOf(function).has_code, spec,
          " fails by returning null, and has no code");
  switch (spec.effect) {
    case Effect::kLate:
    case Effect::kHang:
      if (function == Function::kAny)
        throw std::invalid_argument(
            "only a command can fail late or hang; name a clEnqueue function");
      Require(InfoOf(function).Enqueues(), spec,
              " makes no command that could fail late or hang; name a clEnqueue function");
      break;
    case Effect::kFirstUse:
      Require(internal::faults::Allocates(function), spec,
              " makes no buffer or image that could fail at its first use");
      break;
    case Effect::kLost:
    case Effect::kNoPlatform:
    case Effect::kNoDevice:
      if (spec.code) throw std::invalid_argument("a lost or missing device has codes of its own");
      break;
    case Effect::kError:
      break;
  }
  Require(!spec.log || spec.FailsBuild(function, /*simulated=*/true), spec,
          " has a log only if it fails as a build does");
  return spec;
}

Spec WithEffect(Spec spec, Effect effect) {
  if (spec.effect != Effect::kError && spec.effect != effect)
    throw std::invalid_argument("a fault can fail in only one way");
  spec.effect = effect;
  return spec;
}

}  // namespace

const void* ApiCall::Find(size_t index, const std::type_info& type) const {
  if (index < arguments_.size() && *arguments_[index].type == type) return arguments_[index].value;
  throw std::invalid_argument(std::string(function_) + " has no argument " + std::to_string(index) +
                              (index < arguments_.size() ? " of that type" : ""));
}

Fault::Fault(Spec spec) : spec_(std::make_shared<const Spec>(Validated(std::move(spec)))) {}

Fault Fault::Nth(std::string_view function, uint64_t number) {
  return Fault({.function = FunctionNamed(function), .number = number});
}

Fault Fault::From(std::string_view function, uint64_t number) {
  return Fault({.function = FunctionNamed(function), .number = number, .lasts = true});
}

Fault Fault::When(std::string_view function, std::function<bool(const ApiCall&)> predicate) {
  if (!predicate) throw std::invalid_argument("the predicate is empty");
  return Fault({.function = FunctionNamed(function), .predicate = std::move(predicate)});
}

Fault Fault::NoPlatform() { return Fault({.lasts = true, .effect = Effect::kNoPlatform}); }
Fault Fault::NoDevice() { return Fault({.lasts = true, .effect = Effect::kNoDevice}); }

Fault Fault::WithCode(cl_int code) const {
  Spec spec = *spec_;
  spec.code = code;
  return Fault(std::move(spec));
}

Fault Fault::Late() const { return Fault(WithEffect(*spec_, Effect::kLate)); }
Fault Fault::Hanging() const { return Fault(WithEffect(*spec_, Effect::kHang)); }
Fault Fault::LosingTheDevice() const { return Fault(WithEffect(*spec_, Effect::kLost)); }
Fault Fault::AtFirstUse() const { return Fault(WithEffect(*spec_, Effect::kFirstUse)); }

Fault Fault::WithLog(std::string log) const {
  Spec spec = *spec_;
  spec.log = std::move(log);
  return Fault(std::move(spec));
}

}  // namespace clrig
