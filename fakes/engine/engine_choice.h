// The engine that the simulator uses. It hands each program to one of the others.

#ifndef CLRIG_FAKES_ENGINE_ENGINE_CHOICE_H_
#define CLRIG_FAKES_ENGINE_ENGINE_CHOICE_H_

#include <chrono>
#include <memory>

#include "clrig/fakes/engine/bodies.h"
#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/engine/kernel_engine.h"

namespace clrig::internal::engine {

// As in SimulatorOptions.
struct EngineOptions {
  KernelEngine choice;
  std::chrono::milliseconds time_limit;
  bool all_cores;
  bool check_kernels = true;
};

// `bodies` must outlive it.
std::unique_ptr<Engine> MakeEngine(const EngineOptions& options, const Bodies& bodies);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ENGINE_CHOICE_H_
