// The simulator's program binaries and stand-ins. An input lacks the checksum, which no fuzzer
// would guess.

#define XXH_INLINE_ALL
#include <algorithm>
#include <span>
#include <stdexcept>

#include <xxhash.h>

#include "clrig/tests/fakes/engine/fpga/samples.h"
#include "clrig/tests/fuzz/target.h"
#include "fakes/engine/internal/binary_format.h"

namespace clrig::fuzz {
namespace {

namespace engine = internal::engine;

std::optional<engine::ProgramImage> Unpack(std::string_view binary) try {
  return engine::UnpackBinary(engine::BytesOf(binary));
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

std::string WithoutChecksum(const engine::ProgramImage& image) {
  const std::vector<std::byte> binary = engine::PackBinary(image);
  return {reinterpret_cast<const char*>(binary.data()), binary.size() - sizeof(XXH64_canonical_t)};
}

std::string WithChecksum(std::string_view input) {
  XXH64_canonical_t sum;
  XXH64_canonicalFromHash(&sum, XXH64(input.data(), input.size(), 0));
  return std::string(input).append(std::begin(sum.digest), std::end(sum.digest));
}

}  // namespace

std::vector<std::string> Seeds() {
  engine::ProgramImage image = {.device = "strict", .compiled = true};
  image.recipe.units.push_back({.text = "kernel void k(int a) {}", .headers = {{"a.h", "int a;"}}});
  image.kernels.emplace_back().parameters.push_back({.name = "a", .type_name = "int"});
  engine::ProgramImage stand_in = image;
  stand_in.kernels = engine::StreamKernels();
  stand_in.design = {{{"a", "source", {{"DDR[0]"}, {}}}, {"b", "sink", {{}, {}}}},
                     {{{0, 1}, {1, 0}, 4}}};
  return {WithoutChecksum(image), WithoutChecksum(stand_in)};
}

bool Accepts(std::string_view input) {
  Unpack(input);
  std::string binary = WithChecksum(input);
  const std::optional<engine::ProgramImage> image = Unpack(binary);
  if (!image) return false;
  Require(Unpack(WithChecksum(WithoutChecksum(*image))).has_value(), "what is read can be written");
  ++binary[binary.size() / 2];
  Require(!Unpack(binary), "a changed binary is refused");
  return true;
}

}  // namespace clrig::fuzz
