#include "clrig/tools/golden/output/artifact_folder.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <random>
#include <stdexcept>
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

// The hash tells apart the cases of different folders, and names that PlainName makes alike.
std::string StemFor(const CaseId& id, const std::string& buffer) {
  std::filesystem::path file = std::filesystem::path(id.path).stem();
  if (file.extension() == ".golden") file = file.stem();
  const size_t hash = std::hash<std::string>()(id.path + '\0' + id.name + '\0' + buffer);
  return fmt::format("{}{}.{}.{:08x}", PlainName(file.string()),
                     id.name.empty() ? "" : '.' + PlainName(id.name), PlainName(buffer),
                     static_cast<uint32_t>(hash));
}

// Nobody can guess it, so nobody can have put a link there.
std::filesystem::path NewTemporaryPath() {
  const char* const folder = std::getenv("TMPDIR");
  std::random_device random;
  return std::filesystem::path(folder != nullptr && *folder != '\0' ? folder : "/tmp") /
         fmt::format("clrig-golden-{:08x}{:08x}", random(), random());
}

}  // namespace

ArtifactFolder::ArtifactFolder(const std::filesystem::path& path)
    : is_temporary_(path.empty()), path_(is_temporary_ ? NewTemporaryPath() : path) {}

std::vector<std::string> ArtifactFolder::Save(const CaseId& id,
                                              const Disagreement& disagreement) const {
  std::vector<std::string> lines;
  try {
    Make();
    const std::string stem = path_ / StemFor(id, disagreement.buffer);
    // The next run would pass.
    if (std::error_code ignored;
        std::filesystem::equivalent(stem + ".actual.npy", disagreement.expected_path, ignored))
      throw std::runtime_error("that would replace its expected file; move that elsewhere");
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
                                path_.string(), error.what()));
  }
  return lines;
}

void ArtifactFolder::Make() const {
  std::error_code error;
  if (!is_temporary_) {
    create_directories(path_, error);
  } else if (mkdir(path_.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    error.assign(errno, std::generic_category());
  }
  if (error) throw std::system_error(error);
}

}  // namespace clrig::internal::golden
