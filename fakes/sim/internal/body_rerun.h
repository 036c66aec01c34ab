// Runs a C++ body again without its side effects.

#ifndef CLRIG_FAKES_SIM_INTERNAL_BODY_RERUN_H_
#define CLRIG_FAKES_SIM_INTERNAL_BODY_RERUN_H_

#include <chrono>
#include <span>

#include "clrig/fakes/sim/internal/engine.h"

namespace clrig::internal::sim {

// Runs it in a forked child that has no files, so only what it writes to shared pages comes back.
// Storage that stands for SVM must begin a mapping.
Rerun RerunBody(const KernelCode& code, const NDRange& range, std::span<const Argument> arguments,
                std::chrono::milliseconds time_limit);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_BODY_RERUN_H_
