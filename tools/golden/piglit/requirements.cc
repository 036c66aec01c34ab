#include "clrig/tools/golden/piglit/requirements.h"

#include <algorithm>
#include <regex>

#include <fmt/core.h>

#include "clrig/runtime/internal/text.h"
#include "clrig/runtime/platform.h"
#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/parse/extension_names.h"
#include "clrig/tools/golden/piglit/config_text.h"
#include "clrig/tools/golden/piglit/literals.h"

namespace clrig::internal::golden::piglit {
namespace {

int DeviceLanguageVersion(const Device& device) {
  // OpenCL 1.0 has no query for it.
  if (ParseVersion(device.Info<CL_DEVICE_VERSION>()) <= std::pair(1, 0)) return 10;
  constexpr std::string_view kPrefix = "OpenCL C ";
  std::string text = device.Info<CL_DEVICE_OPENCL_C_VERSION>();
  if (text.starts_with(kPrefix)) text.replace(0, kPrefix.size(), "OpenCL ");
  const auto [major, minor] = ParseVersion(text);
  return (10 * major) + minor;
}

bool Matches(const Setting<std::string>& pattern, const std::string& name) {
  auto syntax = std::regex::extended | std::regex::nosubs;
#ifdef __GLIBCXX__
  syntax |= std::regex_constants::__polynomial;  // else "(.*)*x" would never end
#endif
  try {
    return std::regex_search(name, std::regex(pattern.value, syntax));
  } catch (const std::regex_error& error) {
    throw CaseError(fmt::format("{} is not a POSIX extended regular expression: {}",
                                Quoted(pattern.value), error.what()),
                    pattern.line);
  }
}

// Names and extensions are asked for only if the file has a use for them.
template <auto kName, auto kExtensions, typename Owner>
std::optional<GoldenProblem> Unsuitable(std::string_view noun, const Owner& owner,
                                        const Setting<std::string>& pattern,
                                        const Setting<std::string>& extensions) {
  std::optional<GoldenProblem> lack;
  for (Words words(extensions.value); !words.empty();) {
    const std::string_view extension = words.Take("an extension");
    if (HasWord(owner.template Info<kExtensions>(), extension)) continue;
    RequireKnownExtension(extension, extensions.line);
    if (!lack) lack = {extensions.line, fmt::format("the {} lacks {}", noun, extension)};
  }
  if (pattern.line != 0) {
    const std::string name = owner.template Info<kName>();
    if (!Matches(pattern, name)) {
      return GoldenProblem{pattern.line, fmt::format("the {}'s name, \"{}\", does not match {}",
                                                     noun, name, Quoted(pattern.value))};
    }
  }
  return lack;
}

}  // namespace

int LanguageVersion(const Requirements& requirements, const Device& device) {
  const int version = DeviceLanguageVersion(device);
  const int max_version = requirements.max_version.value;
  return max_version == 0 ? version : std::min(version, max_version);
}

std::optional<GoldenProblem> ReasonToSkip(const Requirements& requirements, const Device& device) {
  if (auto reason = Unsuitable<CL_PLATFORM_NAME, CL_PLATFORM_EXTENSIONS>(
          "platform", device.GetPlatform(), requirements.platform_regex,
          requirements.platform_extensions))
    return reason;
  if (auto reason = Unsuitable<CL_DEVICE_NAME, CL_DEVICE_EXTENSIONS>(
          "device", device, requirements.device_regex, requirements.device_extensions))
    return reason;
  if (requirements.images.value && device.Info<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE)
    return GoldenProblem{requirements.images.line, "the device has no images"};
  const auto [needed, line] = requirements.min_version;
  if (const int version = DeviceLanguageVersion(device); line != 0 && version < needed) {
    return GoldenProblem{
        line, fmt::format("the device has OpenCL C {}.{}, and the file needs {}.{}", version / 10,
                          version % 10, needed / 10, needed % 10)};
  }
  return std::nullopt;
}

std::optional<GoldenProblem> ReasonToSkip(const Test& test, const Device& device) {
  if (!test.local.value || test.local.line == 0) return std::nullopt;
  const Sizes& local = *test.local.value;
  const std::vector<size_t> max_sizes = device.Info<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  const size_t max_items = device.Info<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
  size_t room = max_items;
  for (size_t axis = 0; axis < std::min(test.dimensions, max_sizes.size()); ++axis) {
    if (local[axis] > max_sizes[axis]) {
      return GoldenProblem{
          test.local.line,
          fmt::format("the device's work-groups end at {} in dimension {}", max_sizes[axis], axis)};
    }
    room /= std::max<size_t>(local[axis], 1);
  }
  if (room != 0) return std::nullopt;
  return GoldenProblem{test.local.line,
                       fmt::format("the device's work-groups end at {} work-items", max_items)};
}

}  // namespace clrig::internal::golden::piglit
