#include "clrig/fakes/faults/injection.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "clrig/fakes/device/find_below.h"
#include "clrig/fakes/model/refusal.h"

namespace clrig::internal::faults {
namespace {

std::optional<DeviceFault> DeviceFaultFor(const Spec& spec, Function function, bool simulated) {
  const cl_int code = spec.CodeFor(function, simulated);
  if (spec.FailsBuild(function, simulated)) {
    return DeviceFault{
        .kind = DeviceFault::Kind::kBadBuild,
        .log = spec.log.value_or("error: clrig has made this build fail on purpose\n")};
  }
  switch (spec.effect) {
    case Effect::kLate:
      return DeviceFault{DeviceFault::Kind::kLateFailure, code};
    case Effect::kHang:
      return DeviceFault{DeviceFault::Kind::kHang, code};
    case Effect::kLost:
      return DeviceFault{DeviceFault::Kind::kLostDevice};
    case Effect::kFirstUse:
      return DeviceFault{DeviceFault::Kind::kNoMemory, code, spec.lasts};
    default:
      return std::nullopt;
  }
}

// Most failed calls leave their outputs alone.
void SetOutputs(Function function, const ApiCall& call, cl_int code) {
  if (function == Function::clGetPlatformIDs && code == CL_PLATFORM_NOT_FOUND_KHR) {
    SetIfAsked(call.Argument<cl_uint*>(2), 0);
  } else if (function == Function::clGetDeviceIDs && code == CL_DEVICE_NOT_FOUND) {
    SetIfAsked(call.Argument<cl_uint*>(4), 0);
  } else if (function == Function::clCreateProgramWithBinary && code == CL_INVALID_BINARY) {
    if (auto* const statuses = call.Argument<cl_int*>(5))
      std::fill_n(statuses, call.Argument<cl_uint>(1), code);
  }
}

const void* HandleIn(const ErasedArgument& argument) {
  const void* handle = nullptr;
  std::memcpy(static_cast<void*>(&handle), argument.value, sizeof(handle));
  return handle;
}

void ExcuseRefusal(check::CheckerControl& checker, Function function,
                   std::span<const ErasedArgument> arguments) {
  using enum check::CheckerControl::Omission;
  if (RoleOf(function) == CallRole::kRelease) {
    checker.Excuse(kRelease, HandleIn(arguments.front()));
  } else if (function == Function::clEnqueueUnmapMemObject) {
    checker.Excuse(kUnmap, HandleIn(arguments[1]));
  } else {
    checker.Excuse(function == Function::clSetUserEventStatus ? kUserEventStatus : kNothing,
                   nullptr);
  }
}

}  // namespace

Injection::Call::Call(Injection& injection, Function function,
                      std::span<const ErasedArgument> arguments)
    : scope_(NameOf(function), &injection) {
  const Spec* const spec = injection.Choose(function, arguments);
  if (spec == nullptr) return;
  check::CheckerControl* const checker = injection.checker_;
  const bool simulated = injection.device_ != nullptr;
  if (std::optional<DeviceFault> fault = DeviceFaultFor(*spec, function, simulated)) {
    faulty_device_ = injection.device_;
    faulty_device_->Inject(report::CallScope::CurrentSerial(), *std::move(fault));
    if (checker != nullptr) checker->Excuse(check::CheckerControl::Omission::kNothing, nullptr);
  } else {
    code_ = spec->CodeFor(function, simulated);
    injection.Refuse(function, {NameOf(function), 0, arguments}, code_);
    if (checker != nullptr) ExcuseRefusal(*checker, function, arguments);
  }
}

Injection::Call::~Call() {
  if (faulty_device_ != nullptr) faulty_device_->Withdraw(report::CallScope::CurrentSerial());
}

Injection::Injection(Api& target)
    : target_(target),
      checker_(FindBelow<check::CheckerControl>(target)),
      device_(checker_ != nullptr ? checker_->device() : FindBelow<DeviceControl>(target)) {}

void Injection::Arm(const Fault& fault, uint64_t earlier_calls, RunRecord::Firing* firing) {
  if (SpecOf(fault).NeedsSimulator() && device_ == nullptr)
    throw std::invalid_argument("the fault " + fault.ToString() + " needs a Simulator");
  const Lock lock(mutex_);
  plan_.emplace_back(fault, earlier_calls, firing);
  active_ = true;
}

void Injection::Add(const Fault& fault) {
  Arm(fault, (*counts_)[static_cast<size_t>(SpecOf(fault).function)], nullptr);
}

void Injection::Follow(const FaultPlan& plan, RunRecord& run_record) {
  counts_ = &run_record.calls;
  for (size_t i = 0; i < plan.size(); ++i) Arm(plan[i], 0, &run_record.firings.at(i));
}

void Injection::Survey(SiteSurvey& survey) {
  sampler_.emplace(survey);
  active_ = true;
}

FaultPlan Injection::Unreached() const {
  const Lock lock(mutex_);
  FaultPlan unreached;
  for (const Armed& armed : plan_) {
    if (!armed.reached && armed.firing == nullptr) unreached.push_back(armed.fault);
  }
  return unreached;
}

Injection::Armed* Injection::At(size_t index) {
  const Lock lock(mutex_);
  return index < plan_.size() ? &plan_[index] : nullptr;
}

const Spec* Injection::Choose(Function function, std::span<const ErasedArgument> arguments) {
  const auto count = [this](Function counted) {
    return ++(*counts_)[static_cast<size_t>(counted)];
  };
  const uint64_t own_number = count(function);
  const uint64_t any_number = IsSwept(function) ? count(Function::kAny) : 0;
  if (sampler_ && CanRunOut(function)) sampler_->Note(function, own_number);

  // A predicate may call the table, so it runs outside the lock.
  for (size_t i = 0; Armed* const armed = At(i); ++i) {
    const Spec& spec = SpecOf(armed->fault);
    const uint64_t total = spec.function == Function::kAny ? any_number : own_number;
    if (!spec.Covers(function) || total <= armed->earlier_calls) continue;
    const uint64_t number = total - armed->earlier_calls;
    const bool applies = spec.predicate
                             ? spec.predicate({NameOf(function), number, arguments})
                             : number == spec.number || (spec.lasts && number > spec.number);
    if (!applies) continue;
    armed->reached = true;
    if (armed->firing != nullptr) armed->firing->Note(function);
    return &spec;
  }
  return nullptr;
}

void Injection::Refuse(Function function, const ApiCall& call, cl_int code) const {
  SetOutputs(function, call, code);
  if (checker_ == nullptr && device_ == nullptr) return;
  // To the host this is a device that happened to be quick. Commands that ran on after the last
  // wait had failed would use memory that it must free some time.
  if (function == Function::clFinish) {
    target_.clFinish(call.Argument<cl_command_queue>(0));
  } else if (function == Function::clWaitForEvents) {
    target_.clWaitForEvents(call.Argument<cl_uint>(0), call.Argument<const cl_event*>(1));
  }
}

}  // namespace clrig::internal::faults
