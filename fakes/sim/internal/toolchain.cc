#include "clrig/fakes/sim/internal/toolchain.h"

#include <utility>

#include "clrig/fakes/sim/internal/binary_format.h"
#include "clrig/fakes/sim/internal/compiled_module.h"
#include "clrig/fakes/sim/internal/pocl_engine.h"
#include "clrig/fakes/sim/internal/translation_unit.h"

namespace clrig::internal::sim {

Toolchain::Toolchain(const SimulatorOptions& options, BodyEngine& bodies)
    : options_(options), bodies_(bodies) {}

Toolchain::~Toolchain() = default;

PoclEngine& Toolchain::Pocl() {
  std::call_once(made_pocl_, [this] {
    pocl_ = std::make_unique<PoclEngine>(options_.all_cores, options_.kernel_time_limit);
  });
  return *pocl_;
}

BuildResult Toolchain::Compile(std::span<const Source> sources, const BuildOptions& options,
                               const Profile& profile, cl_program_binary_type type) {
  ProgramImage image{.device = DescribeCompilerTarget(profile), .recipe = {.type = type}};
  image.recipe.units.push_back(MakeUnit(sources, options, profile));
  return Build(std::move(image));
}

BuildResult Toolchain::Link(std::span<const std::shared_ptr<const Module>> parts,
                            cl_program_binary_type type) {
  ProgramImage image{.device = parts.front()->image().device, .recipe = {.type = type}};
  for (const auto& part : parts) {
    const std::vector<helper::Unit>& units = part->image().recipe.units;
    image.recipe.units.insert(image.recipe.units.end(), units.begin(), units.end());
  }
  return Build(std::move(image));
}

BuildResult Toolchain::Build(ProgramImage image) {
  const bool is_automatic = options_.engine == KernelEngine::kAutomatic;
  SourceNames names;
  if (options_.engine != KernelEngine::kPocl) {
    for (const helper::Unit& unit : image.recipe.units) ScanSource(unit.text, names);
    if (!is_automatic || bodies_.Covers(names))
      return bodies_.Build(std::move(image), std::move(names));
  }
  try {
    BuildResult result;
    if (auto program = Pocl().Build(image, result.log))
      result.module = MakeCompiledModule(Pocl(), bodies_, std::move(program));
    return result;
  } catch (const PoclUnavailable& error) {
    if (!is_automatic) throw;
    return bodies_.Build(std::move(image), std::move(names), error.what());
  }
}

std::shared_ptr<const Module> Toolchain::Load(std::span<const std::byte> binary,
                                              const Profile& profile) {
  if (auto stand_in = bodies_.FindStandIn(binary)) return stand_in;
  std::optional<ProgramImage> image = UnpackBinary(binary);
  if (!image || image->device != DescribeCompilerTarget(profile)) return nullptr;
  if (image->compiled && options_.engine != KernelEngine::kBodies) {
    return MakeCompiledModule(Pocl(), bodies_,
                              std::make_shared<PoclEngine::Program>(Pocl(), std::move(*image)));
  }
  // It was made for bodies, which this simulator may lack.
  try {
    if (auto module = Build(*image).module) return module;
  } catch (const std::runtime_error&) {
    if (options_.engine == KernelEngine::kPocl) return nullptr;
  }
  SourceNames names;
  for (const helper::Unit& unit : image->recipe.units) ScanSource(unit.text, names);
  return bodies_.Build(std::move(*image), std::move(names)).module;
}

}  // namespace clrig::internal::sim
