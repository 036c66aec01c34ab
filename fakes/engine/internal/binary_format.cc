#include "fakes/engine/internal/binary_format.h"

#include <string>

// Inlined, so that users of the simulator need not link the library.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include "clrig/fakes/sim/profile/binary_version.h"
#include "fakes/engine/internal/binary_v1.h"

namespace clrig::internal::engine {
namespace {

constexpr size_t kChecksumSize = sizeof(XXH64_canonical_t);

std::string Heading() { return std::string("clrigbin") + static_cast<char>(kBinaryVersion); }

std::string Checksum(std::string_view bytes) {
  XXH64_canonical_t sum;
  XXH64_canonicalFromHash(&sum, XXH64(bytes.data(), bytes.size(), 0));
  return {reinterpret_cast<const char*>(sum.digest), kChecksumSize};
}

}  // namespace

std::vector<std::byte> PackBinary(const ProgramImage& image) {
  std::string text = Heading() + WriteVersion1(image);
  text += Checksum(text);
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

std::optional<ProgramImage> UnpackBinary(std::span<const std::byte> binary) {
  const std::string_view text(reinterpret_cast<const char*>(binary.data()), binary.size());
  const std::string heading = Heading();
  if (text.size() < heading.size() + kChecksumSize || !text.starts_with(heading))
    return std::nullopt;
  const std::string_view checked = text.substr(0, text.size() - kChecksumSize);
  if (!text.ends_with(Checksum(checked))) return std::nullopt;
  return ReadVersion1(checked.substr(heading.size()));
}

}  // namespace clrig::internal::engine
