#include "clrig/tools/cli/written_files.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "clrig/tools/cli/processes.h"
#include "clrig/tools/cli/run_streams.h"

namespace clrig::internal::cli {
namespace {

using Identity = std::pair<dev_t, ino_t>;
using Visitor = std::function<void(const std::string&, const struct stat&)>;

// Visits the entries of a folder, and down to `depth` those below it on the same file system.
// Hidden ones are left out, since caches live there.
void Walk(const std::string& root, int depth, const Visitor& visit) {
  constexpr int kMostEntries = 5000;
  struct stat top{};
  if (stat(root.c_str(), &top) != 0) return;
  std::deque<std::pair<std::string, int>> folders = {{root, 0}};
  for (int entries = 0; !folders.empty() && entries < kMostEntries; folders.pop_front()) {
    const auto& [folder, level] = folders.front();
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    for (const dirent* entry = nullptr;
         listing && entries < kMostEntries && (entry = readdir(listing.get())) != nullptr;
         ++entries) {
      const std::string path = (folder == "." ? "" : folder + '/') + entry->d_name;
      struct stat status{};
      if (entry->d_name[0] == '.' || lstat(path.c_str(), &status) != 0) continue;
      visit(path, status);
      if (S_ISDIR(status.st_mode) && status.st_dev == top.st_dev && level < depth)
        folders.emplace_back(path, level + 1);
    }
  }
}

// Empty if there is no such file.
std::string RealPath(const std::string& path) {
  std::array<char, PATH_MAX> real{};
  return realpath(path.c_str(), real.data()) == nullptr ? "" : real.data();
}

bool IsAtOrBelow(const std::string& real_path, const std::string& place) {
  const std::string real_place = RealPath(place);
  return !real_place.empty() && (real_path + '/').starts_with(real_place + '/');
}

std::string DigestOf(const std::string& path) {
  Digest digest;
  std::ifstream in(path, std::ios::binary);
  std::array<char, size_t{64} << 10U> chunk{};
  while (in.read(chunk.data(), chunk.size()).gcount() > 0)
    digest.Add({chunk.data(), static_cast<size_t>(in.gcount())});
  return std::move(digest).Text();
}

}  // namespace

WrittenFiles::WrittenFiles(const std::vector<std::string>& command, std::vector<std::string> named)
    : named_(std::move(named)), unwritten_(named_) {
  const char* const temporary = std::getenv("TMPDIR");
  std::set<std::string> folders = {temporary != nullptr && *temporary != '\0' ? temporary : "/tmp"};
  for (const std::string& argument : std::span(command).subspan(1)) {
    const std::string& path = arguments_.emplace_back(argument.substr(argument.find('=') + 1));
    folders.insert(path);
    if (const size_t slash = path.rfind('/'); slash != std::string::npos)
      folders.insert(path.substr(0, slash));
  }
  folders_.assign(folders.begin(), folders.end());
  stamps_ = Look();
}

WrittenFiles::Stamps WrittenFiles::Look() const {
  Stamps stamps;
  std::set<Identity> seen;
  struct stat status{};
  for (const int own : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fstat(own, &status) == 0) seen.emplace(status.st_dev, status.st_ino);
  }
  const Visitor visit = [&](const std::string& path, const struct stat& file) {
    if (S_ISREG(file.st_mode) && file.st_uid == geteuid() &&
        seen.emplace(file.st_dev, file.st_ino).second) {
      stamps[path] = {file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    }
  };
  constexpr int kDepth = 3;
  for (const std::string& path : named_) {
    if (stat(path.c_str(), &status) == 0) visit(path, status);
    Walk(path, kDepth, visit);
  }
  Walk(".", kDepth, visit);
  for (const std::string& folder : folders_) Walk(folder, 0, visit);
  return stamps;
}

bool WrittenFiles::IsGiven(const std::string& real_path) const {
  return std::ranges::any_of(named_, std::bind_front(IsAtOrBelow, real_path)) ||
         std::ranges::count(arguments_, real_path, RealPath) > 0;
}

std::map<std::string, std::string> WrittenFiles::Take() {
  constexpr size_t kMostBytes = size_t{64} << 20U;
  const Stamps before = std::exchange(stamps_, Look());
  std::map<std::string, std::string> written;
  std::optional<std::set<std::string>> still_open;
  size_t bytes = 0;
  for (const auto& [path, stamp] : stamps_) {
    const auto earlier = before.find(path);
    if (earlier != before.end() && earlier->second == stamp) continue;
    const std::string real = RealPath(path);
    std::erase_if(unwritten_, std::bind_front(IsAtOrBelow, real));
    if (bytes >= kMostBytes) continue;
    if (!still_open) still_open = FilesOpenForWriting();
    if (!still_open->contains(real) || IsGiven(real))
      bytes += (written[path] = DigestOf(path)).size();
  }
  return written;
}

}  // namespace clrig::internal::cli
