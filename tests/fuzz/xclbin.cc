// The containers of real bitstreams.

#include "fakes/engine/fpga/xclbin.h"

#include <stdexcept>

#include "clrig/tests/fakes/engine/fpga/samples.h"
#include "clrig/tests/fuzz/target.h"
#include "fakes/engine/fpga/likeness.h"

namespace clrig::fuzz {

namespace engine = internal::engine;

std::vector<std::string> Seeds() { return {engine::XclbinWith(engine::kAddMetadata)}; }

bool Accepts(std::string_view input) {
  std::vector<engine::BitstreamKernel> kernels;
  try {
    kernels = engine::ReadXclbin(engine::BytesOf(input));
  } catch (const std::invalid_argument&) {
    return false;
  }
  for (const engine::BitstreamKernel& kernel : kernels)
    Require(!kernel.name.empty(), "a kernel has a name");
  const engine::Likeness likeness = engine::CompareWithBitstream(
      {.kernels = {engine::AddKernel()}, .design = engine::Design{{{"add_1", "add"}}}}, kernels);
  const bool has_another = !kernels.empty() && kernels.front().name != "add";
  Require(!has_another || !likeness.differences.empty(), "another kernel is a difference");
  return true;
}

}  // namespace clrig::fuzz
