// The engine whose kernels are C++ bodies. It compiles nothing: a program's text only says which
// kernels the program has.

#ifndef CLRIG_FAKES_ENGINE_BODIES_BODY_ENGINE_H_
#define CLRIG_FAKES_ENGINE_BODIES_BODY_ENGINE_H_

#include <memory>
#include <string>

#include "clrig/fakes/engine/bodies.h"
#include "fakes/engine/estimate/estimating_engine.h"
#include "fakes/engine/internal/source_scan.h"

namespace clrig::internal::engine {

SourceNames NamesIn(const ProgramImage& image);

class BodyEngine final : public EstimatingEngine {
 public:
  explicit BodyEngine(const Bodies& bodies) : bodies_(bodies) {}

  BuildResult Build(ProgramImage image) override;

  // `obstacle` says why the kernels without a body cannot be compiled, if they were meant to be.
  BuildResult Build(ProgramImage image, SourceNames names, const std::string& obstacle = "") const;

  // It also takes the bytes that were given to Bodies::DefineBinary.
  BuildResult Load(std::span<const std::byte> binary, const Profile& profile) override;
  std::shared_ptr<const Module> Restore(ProgramImage image) override;

  RunResult Execute(const KernelCode& code, const NDRange& range,
                    std::span<const Argument> arguments) override;
  Rerun RunAgain(const KernelCode& code, const NDRange& range, std::span<const Argument> arguments,
                 std::chrono::milliseconds time_limit) override;

 private:
  const Bodies& bodies_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_BODIES_BODY_ENGINE_H_
