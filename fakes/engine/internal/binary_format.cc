#include "fakes/engine/internal/binary_format.h"

#include <optional>
#include <stdexcept>
#include <utility>

// Inlined, so that users of the simulator need not link the library.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include "clrig/fakes/sim/profile/binary_version.h"
#include "fakes/engine/internal/binary_v1.h"
#include "fakes/engine/internal/stand_in_v1.h"
#include "fakes/engine/internal/stored_fields.h"

namespace clrig::internal::engine {
namespace {

constexpr size_t kChecksumSize = sizeof(XXH64_canonical_t);

struct BinaryFormat {
  std::string Heading() const { return std::string(magic) + static_cast<char>(version); }

  std::string_view magic;
  int version;
  const char* noun;
  std::string (*write)(const ProgramImage&);
  std::optional<ProgramImage> (*read)(std::string_view);
};

constexpr BinaryFormat kProgramFormat = {"clrigbin", kBinaryVersion, "program binary of clrig's",
                                         WriteVersion1, ReadVersion1};
constexpr BinaryFormat kStandInFormat = {"clrigxcl", 1, "stand-in", WriteStandIn1, ReadStandIn1};

}  // namespace

std::string Checksum(std::string_view bytes) {
  XXH64_canonical_t sum;
  XXH64_canonicalFromHash(&sum, XXH64(bytes.data(), bytes.size(), 0));
  return {reinterpret_cast<const char*>(sum.digest), kChecksumSize};
}

std::vector<std::byte> PackBinary(const ProgramImage& image) {
  const BinaryFormat& format = image.design ? kStandInFormat : kProgramFormat;
  std::string text = format.Heading() + format.write(image);
  text += Checksum(text);
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

ProgramImage UnpackBinary(std::span<const std::byte> binary) {
  const std::string_view text = AsText(binary);
  const BinaryFormat& format =
      text.starts_with(kStandInFormat.magic) ? kStandInFormat : kProgramFormat;
  if (!text.starts_with(format.magic)) {
    throw std::invalid_argument(
        "it is neither one of the simulator's program binaries, a stand-in from `clrig compile`, "
        "nor an xclbin");
  }
  const std::string heading = format.Heading();
  const std::string it_is = std::string("it is a ") + format.noun;
  if (text.size() >= heading.size() && !text.starts_with(heading)) {
    throw std::invalid_argument(
        it_is + " of version " +
        std::to_string(static_cast<unsigned char>(text[heading.size() - 1])) +
        ", and this clrig reads only version " + std::to_string(format.version));
  }
  if (text.size() >= heading.size() + kChecksumSize) {
    const std::string_view checked = text.substr(0, text.size() - kChecksumSize);
    if (text.ends_with(Checksum(checked))) {
      if (auto image = format.read(checked.substr(heading.size()))) return *std::move(image);
    }
  }
  throw std::invalid_argument(it_is + " that has been cut short or changed");
}

}  // namespace clrig::internal::engine
