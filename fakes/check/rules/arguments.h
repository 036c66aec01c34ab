// Kernels' arguments. Rules: argument-index, -size, -kind, -unset and -released.

#ifndef CLRIG_FAKES_CHECK_RULES_ARGUMENTS_H_
#define CLRIG_FAKES_CHECK_RULES_ARGUMENTS_H_

#include <string>

#include "fakes/check/state/objects.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

// A call's error code, with the simulator's reason if there is one.
struct RefusedCall {
  // In place of the code of a planned fault, which no rule is about.
  static constexpr cl_int kPlanned = CL_INT_MIN;

  // The reason, or else the code's name.
  std::string Explain() const;

  cl_int code = CL_SUCCESS;
  std::string cause{};
};

// All need the checker's lock, and are about the current call.

// `object` is what the value is the handle or the address of, if anything.
void ArgumentWasSet(Kernel& kernel, cl_uint index, std::shared_ptr<Object> object,
                    Reporter& reporter);
void ArgumentWasRefused(Kernel& kernel, cl_uint index, const RefusedCall& refusal,
                        Reporter& reporter);

// Before a launch. False after a finding.
bool ArgumentsAreAlive(const Kernel& kernel, Reporter& reporter);

void LaunchHasEnded(Kernel& kernel, const RefusedCall& refusal, Reporter& reporter);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_ARGUMENTS_H_
