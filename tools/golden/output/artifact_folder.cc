#include "clrig/tools/golden/output/artifact_folder.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <system_error>

#include <fmt/core.h>

#include "clrig/tools/golden/output/array_writer.h"
#include "clrig/tools/golden/output/picture.h"

namespace clrig::internal::golden {
namespace {

// The end of `text`, with nothing that means something to a file system or a shell.
std::string PlainName(std::string_view text) {
  constexpr size_t kLongest = 64;  // Three of these fit a file's name.
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  std::string name(text.substr(text.size() - std::min(text.size(), kLongest)));
  std::ranges::replace_if(name, [&](char c) { return kPlain.find(c) == std::string::npos; }, '_');
  name.erase(0, name.find_first_not_of("_-"));
  return name.empty() ? "_" : name;
}

}  // namespace

std::vector<std::string> ArtifactFolder::Save(const CaseId& id, const Disagreement& disagreement) {
  std::vector<std::string> lines;
  try {
    Make();
    const std::string stem = path_ / ClaimStem(id, disagreement.buffer);
    const Array& actual = *disagreement.actual;
    DraftFile values(stem + ".actual.npy");
    WriteNpy(actual, actual.type().scalar, ShapeToWrite(disagreement), values);
    values.Replace();
    lines.push_back(fmt::format(R"(actual "{}": {}.actual.npy)", disagreement.buffer, stem));
    if (const std::optional<Canvas> canvas = DrawComparison(disagreement)) {
      DraftFile picture(stem + ".png");
      picture.Write(canvas->ToPng());
      picture.Replace();
      lines.push_back(fmt::format(R"(picture of "{}": {}.png)", disagreement.buffer, stem));
    }
  } catch (const std::runtime_error& error) {
    lines.push_back(fmt::format(R"(cannot save "{}" in {}: {})", disagreement.buffer,
                                path_.empty() ? "the temporary folder" : path_.string(),
                                error.what()));
  }
  return lines;
}

void ArtifactFolder::Make() {
  if (path_.empty()) {
    std::string pattern = std::filesystem::temp_directory_path() / "clrig-golden-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category());
    path_ = pattern;
  }
  std::error_code error;
  create_directories(path_, error);
  if (error) throw std::system_error(error);
}

std::string ArtifactFolder::ClaimStem(const CaseId& id, const std::string& buffer) {
  constexpr std::string_view kEnding = ".golden.toml";
  std::string_view file = id.path;
  if (file.ends_with(kEnding)) file.remove_suffix(kEnding.size());
  const std::string wanted =
      PlainName(file) + (id.name.empty() ? "" : '.' + PlainName(id.name)) + '.' + PlainName(buffer);
  std::string stem = wanted;
  for (int n = 2; !stems_.insert(stem).second; ++n) stem = fmt::format("{}.{}", wanted, n);
  return stem;
}

}  // namespace clrig::internal::golden
