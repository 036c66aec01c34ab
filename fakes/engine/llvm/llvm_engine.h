// The engine that compiles OpenCL C with clang and LLVM, and runs it in a helper process, where it
// sees every access.

#ifndef CLRIG_FAKES_ENGINE_LLVM_LLVM_ENGINE_H_
#define CLRIG_FAKES_ENGINE_LLVM_LLVM_ENGINE_H_

#include <memory>
#include <mutex>

#include "clrig/fakes/engine/bodies.h"
#include "clrig/fakes/engine/engine_choice.h"
#include "fakes/engine/internal/source_engine.h"
#include "fakes/engine/llvm/worker.h"

namespace clrig::internal::engine {

// In its modules, a body replaces the kernel of its name.
class LlvmEngine final : public SourceEngine {
 public:
  LlvmEngine(const Bodies& bodies, const EngineOptions& options)
      : bodies_(bodies), options_(options) {}

  // Throws EngineUnavailable.
  BuildResult Build(ProgramImage image) override;

  // Only an image that was compiled. It is built again when a kernel first runs.
  std::shared_ptr<const Module> Restore(ProgramImage image) override;

  RunResult Run(const Launch& launch) override;

 private:
  Worker& worker();

  const Bodies& bodies_;
  const EngineOptions options_;
  std::once_flag made_worker_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_LLVM_ENGINE_H_
