// A program that POCL has built.

#ifndef CLRIG_FAKES_SIM_INTERNAL_COMPILED_MODULE_H_
#define CLRIG_FAKES_SIM_INTERNAL_COMPILED_MODULE_H_

#include <memory>

#include "clrig/fakes/sim/internal/body_engine.h"
#include "clrig/fakes/sim/internal/engine.h"
#include "clrig/fakes/sim/internal/pocl_engine.h"

namespace clrig::internal::sim {

// A body replaces the kernel of its name. Both engines must outlive the module.
std::shared_ptr<const Module> MakeCompiledModule(
    PoclEngine& engine, const BodyEngine& bodies,
    std::shared_ptr<const PoclEngine::Program> program);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_COMPILED_MODULE_H_
