// What the engines whose programs are OpenCL C have in common. Compiling, linking and loading each
// make a ProgramImage, and the engine makes a module of that.

#ifndef CLRIG_FAKES_ENGINE_INTERNAL_SOURCE_ENGINE_H_
#define CLRIG_FAKES_ENGINE_INTERNAL_SOURCE_ENGINE_H_

#include <memory>
#include <span>

#include "clrig/fakes/engine/common/program_image.h"
#include "clrig/fakes/engine/engine.h"

namespace clrig::internal::engine {

class SourceModule : public Module {
 public:
  cl_program_binary_type type() const final { return image().recipe.type; }
  const Design* design() const final {
    const std::optional<Design>& design = image().design;
    return design ? &*design : nullptr;
  }
  std::span<const UnlistedUse> unlisted() const final { return image().unlisted; }
  std::span<const ProgramVariable> variables() const final { return image().variables; }
  virtual const ProgramImage& image() const = 0;
};

// It links the modules of any SourceEngine.
class SourceEngine : public Engine {
 public:
  BuildResult Compile(std::span<const Source> sources, const BuildOptions& options,
                      const Profile& profile, cl_program_binary_type type) final;
  BuildResult Link(std::span<const std::shared_ptr<const Module>> parts,
                   cl_program_binary_type type) final;
  BuildResult Load(std::span<const std::byte> binary, const Profile& profile) override;

  // From the image's units. Throws as Compile does.
  virtual BuildResult Build(ProgramImage image) = 0;

  // From the image of a stored binary. Null if it cannot be used.
  virtual std::shared_ptr<const Module> Restore(ProgramImage image) = 0;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_INTERNAL_SOURCE_ENGINE_H_
