// What a Fault holds.

#ifndef CLRIG_FAKES_FAULTS_SPEC_H_
#define CLRIG_FAKES_FAULTS_SPEC_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/functions.h"

namespace clrig::internal::faults {

enum class Effect : uint8_t { kError, kLate, kHang, kLost, kFirstUse, kNoPlatform, kNoDevice };

struct Spec {
  // Whether it is about calls of that function.
  bool Covers(Function called) const;

  bool NeedsSimulator() const;

  // Whether a call of a function that it covers is passed on, to fail as a build does.
  bool FailsBuild(Function called, bool simulated) const;

  // The call's result, or its command's status.
  cl_int CodeFor(Function called, bool simulated) const;

  // "clCreateBuffer returns CL_OUT_OF_HOST_MEMORY"
  std::string Describe(Function called, bool simulated) const;

  Function function = Function::kAny;
  uint64_t number = 1;
  bool lasts = false;
  std::function<bool(const ApiCall&)> predicate{};
  Effect effect = Effect::kError;
  std::optional<cl_int> code{};
  std::optional<std::string> log{};
};

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_SPEC_H_
