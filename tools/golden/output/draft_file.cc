#include "clrig/tools/golden/output/draft_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/base/file.h"

namespace clrig::internal::golden {
namespace {

void Check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

}  // namespace

std::filesystem::path RealPathOf(const std::filesystem::path& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  std::filesystem::path followed = absolute(path, error);
  for (int i = 0; i < kMostLinks && is_symlink(followed, error); ++i) {
    followed = followed.parent_path() / read_symlink(followed, error);
  }
  const std::filesystem::path real = weakly_canonical(followed, error);
  return error ? followed : real;
}

DraftFile::DraftFile(std::filesystem::path target) : target_(std::move(target)) {
  // Unlike mkstemp, this lets the umask decide a new file's permissions.
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    draft_ = target_.parent_path() / fmt::format(".clrig-draft-{}-{}", getpid(), attempt);
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    Check(descriptor_ >= 0 || errno == EEXIST);
  }
}

DraftFile::~DraftFile() {
  close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void DraftFile::Write(std::span<const std::byte> bytes) {
  Check(WriteAll(descriptor_, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

void DraftFile::Replace() {
  struct stat old{};
  if (lstat(target_.c_str(), &old) == 0 && S_ISREG(old.st_mode)) {
    // Only root may give a file away, and for anyone else it is no fault.
    [[maybe_unused]] const int refused = fchown(descriptor_, old.st_uid, old.st_gid);
    Check(fchmod(descriptor_, old.st_mode & ACCESSPERMS) == 0);
    // Or a power cut could leave neither the old contents nor the new.
    Check(fsync(descriptor_) == 0);
  }
  Check(std::rename(draft_.c_str(), target_.c_str()) == 0);
  draft_.clear();
}

void DraftFile::Create() {
  if (renameat2(AT_FDCWD, draft_.c_str(), AT_FDCWD, target_.c_str(), RENAME_NOREPLACE) == 0) {
    draft_.clear();
  } else {  // NFS lacks that flag.
    Check(errno != EEXIST && link(draft_.c_str(), target_.c_str()) == 0);
  }
}

}  // namespace clrig::internal::golden
