#include "fakes/engine/fpga/xclbin.h"

#include <map>
#include <optional>
#include <pugixml.hpp>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "clrig/fakes/base/words.h"
#include "fakes/engine/internal/stored_fields.h"

namespace clrig::internal::engine {
namespace {

// Offsets in `struct axlf` of XRT's xclbin.h, and in the header of each section.
constexpr size_t kLengthAt = 304;
constexpr size_t kSectionCountAt = 448;
constexpr size_t kSectionsAt = 456;
constexpr size_t kSectionHeaderSize = 40;
constexpr size_t kSectionOffsetAt = 24;
constexpr size_t kSectionSizeAt = 32;
constexpr uint64_t kEmbeddedMetadata = 2;

[[noreturn]] void RejectXclbin(const std::string& cause) {
  throw std::invalid_argument("it is an xclbin that is " + cause);
}

uint64_t NumberAt(std::string_view bytes, size_t offset, size_t width) {
  return StoredReader{bytes.substr(offset)}.Number(width);
}

std::optional<std::string_view> MetadataOf(std::string_view file) {
  const std::string cut = "cut short: it has " + std::to_string(file.size()) + " bytes";
  if (file.size() < kSectionsAt) RejectXclbin(cut + ", less than its header");
  const uint64_t length = NumberAt(file, kLengthAt, 8);
  if (length > file.size()) RejectXclbin(cut + ", and its header says " + std::to_string(length));
  const uint64_t count = NumberAt(file, kSectionCountAt, 4);
  if (kSectionsAt + count * kSectionHeaderSize > length)
    RejectXclbin("damaged: its list of sections goes past its end");

  std::optional<std::string_view> metadata;
  for (uint64_t i = 0; i < count; ++i) {
    const std::string_view header = file.substr(kSectionsAt + i * kSectionHeaderSize);
    const uint64_t offset = NumberAt(header, kSectionOffsetAt, 8);
    const uint64_t size = NumberAt(header, kSectionSizeAt, 8);
    if (offset > length || size > length - offset)
      RejectXclbin("damaged: section " + std::to_string(i) + " goes past its end");
    if (!metadata && NumberAt(header, 0, 4) == kEmbeddedMetadata)
      metadata = file.substr(offset, size);
  }
  return metadata;
}

BitstreamKernel KernelOfNode(const pugi::xml_node& node) {
  using Kind = BitstreamArgument::Kind;
  BitstreamKernel kernel{node.attribute("name").value()};
  if (kernel.name.empty()) RejectXclbin("damaged: a kernel has no name");
  const std::string damaged = "damaged: kernel " + Quote(kernel.name);

  std::map<uint64_t, BitstreamArgument> by_index;
  for (const pugi::xml_node& arg : node.children("arg")) {
    // The runtime's own arguments, such as the range, have no index.
    if (std::string_view(arg.attribute("id").value()).empty()) continue;
    const uint64_t kind = arg.attribute("addressQualifier").as_ullong();
    if (kind > static_cast<uint64_t>(Kind::kStream))
      RejectXclbin(damaged + " has an argument of the unknown kind " + std::to_string(kind));
    // The components of a vector or a struct share an index.
    const BitstreamArgument first{arg.attribute("name").value(), arg.attribute("type").value(),
                                  static_cast<Kind>(kind)};
    by_index.try_emplace(arg.attribute("id").as_ullong(), first).first->second.size +=
        arg.attribute("hostSize").as_ullong();
  }
  for (auto& [index, argument] : by_index) {
    if (index != kernel.arguments.size())
      RejectXclbin(damaged + " lacks argument " + std::to_string(kernel.arguments.size()));
    kernel.arguments.push_back(std::move(argument));
  }
  for (const pugi::xml_node& instance : node.children("instance"))
    kernel.units.emplace_back(instance.attribute("name").value());
  return kernel;
}

}  // namespace

std::vector<BitstreamKernel> ReadXclbin(std::span<const std::byte> binary) {
  const std::optional<std::string_view> metadata = MetadataOf(AsText(binary));
  if (!metadata) return {};
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(metadata->data(), metadata->size());
  if (!parsed) {
    RejectXclbin("damaged: its metadata is not XML: " + Lower(parsed.description()) + " at byte " +
                 std::to_string(parsed.offset));
  }
  std::vector<BitstreamKernel> kernels;
  for (const pugi::xpath_node& found :
       document.select_nodes("/project/platform/device/core/kernel"))
    kernels.push_back(KernelOfNode(found.node()));
  return kernels;
}

}  // namespace clrig::internal::engine
