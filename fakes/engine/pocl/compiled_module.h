// A program that POCL has built.

#ifndef CLRIG_FAKES_ENGINE_POCL_COMPILED_MODULE_H_
#define CLRIG_FAKES_ENGINE_POCL_COMPILED_MODULE_H_

#include <memory>

#include "clrig/fakes/engine/engine.h"
#include "fakes/engine/bodies/body_engine.h"
#include "fakes/engine/pocl/pocl_engine.h"

namespace clrig::internal::engine {

// A body replaces the kernel of its name. Both engines must outlive the module.
std::shared_ptr<const Module> MakeCompiledModule(
    PoclEngine& engine, const BodyEngine& bodies,
    std::shared_ptr<const PoclEngine::Program> program);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_POCL_COMPILED_MODULE_H_
