#include "fakes/sim/api/toolchain.h"

#include <utility>

#include "clrig/fakes/engine/binary_format.h"
#include "clrig/fakes/engine/translation_unit.h"
#include "fakes/engine/pocl/compiled_module.h"
#include "fakes/engine/pocl/pocl_engine.h"

namespace clrig::internal::sim {

Toolchain::Toolchain(const SimulatorOptions& options, engine::BodyEngine& bodies)
    : options_(options), bodies_(bodies) {}

Toolchain::~Toolchain() = default;

engine::PoclEngine& Toolchain::Pocl() {
  std::call_once(made_pocl_, [this] {
    pocl_ = std::make_unique<engine::PoclEngine>(options_.all_cores, options_.kernel_time_limit);
  });
  return *pocl_;
}

engine::BuildResult Toolchain::Compile(std::span<const engine::Source> sources,
                                       const engine::BuildOptions& options, const Profile& profile,
                                       cl_program_binary_type type) {
  engine::ProgramImage image{.device = engine::DescribeCompilerTarget(profile),
                             .recipe = {.type = type}};
  image.recipe.units.push_back(engine::MakeUnit(sources, options, profile));
  return Build(std::move(image));
}

engine::BuildResult Toolchain::Link(std::span<const std::shared_ptr<const engine::Module>> parts,
                                    cl_program_binary_type type) {
  engine::ProgramImage image{.device = parts.front()->image().device, .recipe = {.type = type}};
  for (const auto& part : parts) {
    const std::vector<helper::Unit>& units = part->image().recipe.units;
    image.recipe.units.insert(image.recipe.units.end(), units.begin(), units.end());
  }
  return Build(std::move(image));
}

engine::BuildResult Toolchain::Build(engine::ProgramImage image) {
  const bool is_automatic = options_.engine == KernelEngine::kAutomatic;
  engine::SourceNames names;
  if (options_.engine != KernelEngine::kPocl) {
    for (const helper::Unit& unit : image.recipe.units) engine::ScanSource(unit.text, names);
    if (!is_automatic || bodies_.Covers(names))
      return bodies_.Build(std::move(image), std::move(names));
  }
  try {
    engine::BuildResult result;
    if (auto program = Pocl().Build(image, result.log))
      result.module = engine::MakeCompiledModule(Pocl(), bodies_, std::move(program));
    return result;
  } catch (const engine::PoclUnavailable& error) {
    if (!is_automatic) throw;
    return bodies_.Build(std::move(image), std::move(names), error.what());
  }
}

std::shared_ptr<const engine::Module> Toolchain::Load(std::span<const std::byte> binary,
                                                      const Profile& profile) {
  if (auto stand_in = bodies_.FindStandIn(binary)) return stand_in;
  std::optional<engine::ProgramImage> image = engine::UnpackBinary(binary);
  if (!image || image->device != engine::DescribeCompilerTarget(profile)) return nullptr;
  if (image->compiled && options_.engine != KernelEngine::kBodies) {
    return engine::MakeCompiledModule(
        Pocl(), bodies_, std::make_shared<engine::PoclEngine::Program>(Pocl(), std::move(*image)));
  }
  // It was made for bodies, which this simulator may lack.
  try {
    if (auto module = Build(*image).module) return module;
  } catch (const std::runtime_error&) {
    if (options_.engine == KernelEngine::kPocl) return nullptr;
  }
  engine::SourceNames names;
  for (const helper::Unit& unit : image->recipe.units) engine::ScanSource(unit.text, names);
  return bodies_.Build(std::move(*image), std::move(names)).module;
}

}  // namespace clrig::internal::sim
