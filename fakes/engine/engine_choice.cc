#include "clrig/fakes/engine/engine_choice.h"

#include <stdexcept>
#include <utility>

#include "fakes/engine/bodies/body_engine.h"
#include "fakes/engine/llvm/llvm_engine.h"

namespace clrig::internal::engine {
namespace {

class EngineChoice final : public SourceEngine {
 public:
  EngineChoice(const EngineOptions& options, const Bodies& bodies)
      : choice_(options.choice), bodies_(bodies), body_engine_(bodies), llvm_(bodies, options) {}

  BuildResult Build(ProgramImage image) override {
    if (choice_ == KernelEngine::kPocl) return llvm_.Build(std::move(image));
    SourceNames names = NamesIn(image);
    if (choice_ == KernelEngine::kBodies || bodies_.Cover(names.kernels))
      return body_engine_.Build(std::move(image), std::move(names));
    try {
      return llvm_.Build(image);
    } catch (const EngineUnavailable& error) {
      return body_engine_.Build(std::move(image), std::move(names), error.what());
    }
  }

  BuildResult Load(std::span<const std::byte> binary, const Profile& profile) override {
    return choice_ == KernelEngine::kBodies || bodies_.KernelsOf(binary)
               ? body_engine_.Load(binary, profile)
               : SourceEngine::Load(binary, profile);
  }

  std::shared_ptr<const Module> Restore(ProgramImage image) override {
    if (image.compiled) return llvm_.Restore(std::move(image));
    // It was made for bodies, which this simulator may lack.
    try {
      if (auto module = Build(image).module) return module;
    } catch (const std::runtime_error&) {
      if (choice_ == KernelEngine::kPocl) return nullptr;
    }
    return body_engine_.Restore(std::move(image));
  }

  RunResult Run(const Launch& launch) override {
    return launch.code->is_compiled ? llvm_.Run(launch) : body_engine_.Run(launch);
  }

 private:
  const KernelEngine choice_;
  const Bodies& bodies_;
  BodyEngine body_engine_;
  LlvmEngine llvm_;
};

}  // namespace

std::unique_ptr<Engine> MakeEngine(const EngineOptions& options, const Bodies& bodies) {
  return std::make_unique<EngineChoice>(options, bodies);
}

}  // namespace clrig::internal::engine
