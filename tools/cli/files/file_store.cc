#include "tools/cli/files/file_store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "clrig/fakes/pocl/cache_folder.h"

namespace clrig::internal::cli {
namespace {

constexpr const char* kStorePrefix = "clrig-saved-";
constexpr const char* kRestoreScript = "/restore.sh";

// /var/tmp is on a disk, and outlasts a restart.
std::string ParentOfStores() {
  for (const std::string& folder : {Variable("TMPDIR"), std::string("/var/tmp")}) {
    if (access(folder.c_str(), W_OK | X_OK) == 0) return std::filesystem::absolute(folder);
  }
  return "/tmp";
}

}  // namespace

std::vector<std::string> FileStore::Abandoned() {
  std::vector<std::string> scripts;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(ParentOfStores(), error), end;
       !error && entry != end; entry.increment(error)) {
    struct stat status{};
    if (!entry->path().filename().string().starts_with(kStorePrefix) ||
        lstat(entry->path().c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid != geteuid())
      continue;
    const std::string path = entry->path().string() + kRestoreScript;
    const int script = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (script < 0) continue;
    if (flock(script, LOCK_EX | LOCK_NB) == 0) {
      std::error_code ignored;
      if (lseek(script, 0, SEEK_END) == 0) {
        std::filesystem::remove_all(entry->path(), ignored);
      } else {
        scripts.push_back(path);
      }
    }
    close(script);
  }
  return scripts;
}

FileStore::~FileStore() {
  std::error_code ignored;
  if (!folder_.empty() && !owes_) std::filesystem::remove_all(folder_, ignored);
}

void FileStore::Make() {
  if (!folder_.empty()) return;
  std::string folder = ParentOfStores() + '/' + kStorePrefix + "XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) ThrowErrno("cannot make " + folder);
  folder_ = folder;
  // It gets its name once it is locked, or another clrig could take it for abandoned.
  const std::string draft = folder_ + "/new";
  script_ = File(open(draft.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRWXU));
  flock(script_.get(), LOCK_EX);
  std::filesystem::rename(draft, script());
}

std::string FileStore::script() const { return folder_ + kRestoreScript; }

std::string FileStore::Advice() const {
  return owes_ ? "; the files are saved, and `sh " + script() + "` puts them back" : "";
}

std::shared_ptr<const std::string> FileStore::NewFile() {
  Make();
  return {new std::string(folder_ + '/' + std::to_string(++files_)),
          [this](const std::string* path) {
            if (!owes_) unlink(path->c_str());
            delete path;
          }};
}

void FileStore::Owe(const std::string& command) {
  if (command.empty()) return;
  Make();
  owes_ = true;
  if (!WriteAll(script_.get(), command + '\n')) ThrowErrno("cannot write " + script());
}

void FileStore::Settle() {
  if (owes_) owes_ = ftruncate(script_.get(), 0) != 0;
}

std::string QuotedForShell(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + '\'';
}

}  // namespace clrig::internal::cli
