#include "fakes/check/rules/alignment.h"

#include <array>
#include <bit>
#include <string>
#include <utility>

namespace clrig::internal::check {
namespace {

// Devices that copy the bytes take any address, so it is a warning.
template <class Subject>
void CheckAlignment(size_t address, size_t alignment, const Subject& subject, Reporter& reporter) {
  if (alignment == 0 || address % alignment == 0) return;
  const Site site = report::CallScope::Current();
  reporter.Report(
      {Rule::kMisalignedPointer, Severity::kWarning, site.stack.id()}, [&](Finding& finding) {
        finding.message = "the host memory for " + subject() + " is not aligned to its " +
                          std::to_string(alignment) +
                          "-byte type, which a device that uses it in place may need";
        finding.calls = {site.As("passed to")};
        finding.fix = "allocate it with aligned_alloc or alignas, and keep offsets whole";
      });
}

}  // namespace

size_t AlignmentOfPointee(std::string_view type_name) {
  constexpr std::array<std::pair<std::string_view, size_t>, 7> kScalars = {{{"char", 1},
                                                                            {"short", 2},
                                                                            {"half", 2},
                                                                            {"int", 4},
                                                                            {"float", 4},
                                                                            {"long", 8},
                                                                            {"double", 8}}};
  if (!type_name.ends_with('*')) return 1;
  type_name.remove_suffix(1);
  if (type_name.starts_with('u')) type_name.remove_prefix(1);
  for (const auto& [scalar, size] : kScalars) {
    if (!type_name.starts_with(scalar)) continue;
    const std::string_view suffix = type_name.substr(scalar.size());
    if (suffix.empty()) return size;
    for (const size_t lanes : {2U, 3U, 4U, 8U, 16U}) {
      if (suffix == std::to_string(lanes)) return size * std::bit_ceil(lanes);
    }
  }
  return 1;
}

void CheckArgumentAlignment(const Kernel& kernel, size_t index, size_t address,
                            Reporter& reporter) {
  if (index >= kernel.parameters.size()) return;
  CheckAlignment(
      address, kernel.parameters[index].alignment,
      [&] { return kernel.NameArgument(index) + " of " + kernel.Name(); }, reporter);
}

void CheckPixelAlignment(const Memory& image, size_t address, Reporter& reporter) {
  // The lowest bit of its size is a channel's, where a pixel has three.
  const size_t size = image.image.pixel_size;
  CheckAlignment(address, size & -size, [&] { return "the pixels of " + image.Name(); }, reporter);
}

}  // namespace clrig::internal::check
