#include "clrig/fakes/sim/internal/binary_format.h"

// Inlined, so that users of the simulator need not link the library.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <string>

#include <xxhash.h>

namespace clrig::internal::sim {
namespace {

constexpr std::string_view kMagicAndVersion = "clrigbin\1";
constexpr size_t kHeaderSize = kMagicAndVersion.size() + 1;
constexpr size_t kChecksumSize = sizeof(XXH64_canonical_t);

std::string Checksum(std::string_view bytes) {
  XXH64_canonical_t sum;
  XXH64_canonicalFromHash(&sum, XXH64(bytes.data(), bytes.size(), 0));
  return {reinterpret_cast<const char*>(sum.digest), kChecksumSize};
}

}  // namespace

std::vector<std::byte> PackBinary(const BinaryContents& contents) {
  std::string text(kMagicAndVersion);
  text.append(1, static_cast<char>(contents.type)).append(contents.payload);
  text += Checksum(text);
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

std::optional<BinaryContents> UnpackBinary(std::span<const std::byte> binary) {
  const std::string_view text(reinterpret_cast<const char*>(binary.data()), binary.size());
  if (text.size() < kHeaderSize + kChecksumSize || !text.starts_with(kMagicAndVersion))
    return std::nullopt;
  const std::string_view checked = text.substr(0, text.size() - kChecksumSize);
  if (!text.ends_with(Checksum(checked))) return std::nullopt;
  return BinaryContents{std::to_integer<cl_program_binary_type>(binary[kHeaderSize - 1]),
                        checked.substr(kHeaderSize)};
}

}  // namespace clrig::internal::sim
