#include "fakes/engine/internal/source_engine.h"

#include <stdexcept>
#include <utility>

#include "clrig/fakes/model/xclbin_magic.h"
#include "fakes/engine/fpga/xclbin.h"
#include "fakes/engine/internal/binary_format.h"
#include "fakes/engine/internal/translation_unit.h"

namespace clrig::internal::engine {
namespace {

std::string AdviceOn(const std::vector<BitstreamKernel>& kernels) {
  std::string names;
  for (const BitstreamKernel& kernel : kernels) names += (names.empty() ? "" : ", ") + kernel.name;
  return "it is a real xclbin, whose bitstream clrig cannot run, and it lists " +
         (names.empty() ? "no kernel"
                        : (kernels.size() == 1 ? "the kernel " : "the kernels ") + names) +
         "; run `clrig compile -o stand-in.xclbin SOURCE...` on the kernels' sources, and give "
         "clrig `--binary REAL.xclbin=stand-in.xclbin`";
}

}  // namespace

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

BuildResult SourceEngine::Load(std::span<const std::byte> binary, const Profile& profile) {
  ProgramImage image;
  try {
    if (IsXclbin(binary)) return {.log = AdviceOn(ReadXclbin(binary))};
    image = UnpackBinary(binary);
  } catch (const std::invalid_argument& error) {
    return {.log = error.what()};
  }
  if (!image.design && !FitsCompilerTarget(image.device, profile))
    return {.log = "it was built for a device with another version or other extensions"};
  if (auto module = Restore(std::move(image))) return {std::move(module)};
  return {.log = "it was made for C++ bodies, and its source does not compile"};
}

}  // namespace clrig::internal::engine
