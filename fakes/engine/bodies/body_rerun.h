// Runs a C++ body again without its side effects.

#ifndef CLRIG_FAKES_ENGINE_BODIES_BODY_RERUN_H_
#define CLRIG_FAKES_ENGINE_BODIES_BODY_RERUN_H_

#include <chrono>
#include <span>

#include "fakes/engine/estimate/estimating_engine.h"

namespace clrig::internal::engine {

// Runs it in a forked child that has no files, so only what it writes to shared pages comes back.
// Storage that stands for SVM must begin a mapping.
Rerun RerunBody(const KernelCode& code, const NDRange& range, std::span<const Argument> arguments,
                std::chrono::milliseconds time_limit);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_BODIES_BODY_RERUN_H_
