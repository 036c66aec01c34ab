// The engine that compiles OpenCL C with POCL, and runs it in a helper process.

#ifndef CLRIG_FAKES_ENGINE_LLVM_POCL_ENGINE_H_
#define CLRIG_FAKES_ENGINE_LLVM_POCL_ENGINE_H_

#include <chrono>
#include <memory>
#include <mutex>

#include "clrig/fakes/engine/bodies.h"
#include "fakes/engine/estimate/estimating_engine.h"
#include "fakes/engine/llvm/pocl_worker.h"

namespace clrig::internal::engine {

// In its modules, a body replaces the kernel of its name.
class PoclEngine final : public EstimatingEngine {
 public:
  PoclEngine(const Bodies& bodies, bool all_cores, std::chrono::milliseconds time_limit)
      : bodies_(bodies), all_cores_(all_cores), time_limit_(time_limit) {}

  // Throws PoclUnavailable.
  BuildResult Build(ProgramImage image) override;

  // Only an image that was compiled. POCL sees it when a kernel first runs.
  std::shared_ptr<const Module> Restore(ProgramImage image) override;

  RunResult Execute(const KernelCode& code, const NDRange& range,
                    std::span<const Argument> arguments) override;
  Rerun RunAgain(const KernelCode& code, const NDRange& range, std::span<const Argument> arguments,
                 std::chrono::milliseconds time_limit) override;

 private:
  PoclWorker& Worker();

  const Bodies& bodies_;
  const bool all_cores_;
  const std::chrono::milliseconds time_limit_;
  std::once_flag made_worker_;
  std::unique_ptr<PoclWorker> worker_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_POCL_ENGINE_H_
