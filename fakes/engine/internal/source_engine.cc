#include "fakes/engine/internal/source_engine.h"

#include <utility>

#include "fakes/engine/internal/binary_format.h"
#include "fakes/engine/internal/translation_unit.h"

namespace clrig::internal::engine {

BuildResult SourceEngine::Compile(std::span<const Source> sources, const BuildOptions& options,
                                  const Profile& profile, cl_program_binary_type type) {
  ProgramImage image{.device = DescribeCompilerTarget(profile), .recipe = {.type = type}};
  image.recipe.units.push_back(MakeUnit(sources, options, profile));
  return Build(std::move(image));
}

BuildResult SourceEngine::Link(std::span<const std::shared_ptr<const Module>> parts,
                               cl_program_binary_type type) {
  ProgramImage whole{.recipe = {.type = type}};
  std::vector<Unit>& units = whole.recipe.units;
  for (const auto& part : parts) {
    const ProgramImage& image = dynamic_cast<const SourceModule&>(*part).image();
    if (whole.device.empty()) whole.device = image.device;
    units.insert(units.end(), image.recipe.units.begin(), image.recipe.units.end());
  }
  return Build(std::move(whole));
}

std::shared_ptr<const Module> SourceEngine::Load(std::span<const std::byte> binary,
                                                 const Profile& profile) {
  std::optional<ProgramImage> image = UnpackBinary(binary);
  if (!image || image->device != DescribeCompilerTarget(profile)) return nullptr;
  return Restore(std::move(*image));
}

}  // namespace clrig::internal::engine
