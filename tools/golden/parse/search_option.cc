#include "clrig/tools/golden/parse/search_option.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/base/mutex.h"

namespace clrig::internal::golden {
namespace {

// POCL 3 cannot search a folder with a space in its path, however that is quoted. The folder stays
// open, so that one name never means two folders to a cache of programs.
std::string PlainNameOf(const std::string& folder) {
  static Mutex mutex;
  static std::map<std::pair<dev_t, ino_t>, int> descriptors;
  struct stat status{};
  if (stat(folder.c_str(), &status) != 0) return '"' + folder + '"';
  const Lock lock(mutex);
  const auto [entry, is_new] = descriptors.try_emplace({status.st_dev, status.st_ino});
  if (is_new) entry->second = open(folder.c_str(), O_PATH | O_CLOEXEC);
  return fmt::format("/proc/{}/fd/{}", getpid(), entry->second);
}

}  // namespace

std::string SearchOption(const std::string& folder) {
  const bool is_plain = folder.find_first_of(" \t\n\"'\\") == std::string::npos;
  return " -I " + (is_plain ? folder : PlainNameOf(folder));
}

}  // namespace clrig::internal::golden
