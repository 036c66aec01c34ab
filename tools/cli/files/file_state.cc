#include "tools/cli/files/file_state.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <ctime>
#include <exception>
#include <filesystem>
#include <functional>
#include <sstream>
#include <system_error>
#include <tuple>

#include <fmt/core.h>

#include "clrig/runtime/internal/check.h"
#include "tools/cli/files/file_paths.h"

namespace clrig::internal::cli {
namespace {

constexpr off_t kBlockSize = off_t{256} << 10U;

void Must(bool succeeded, const std::string& path) {
  if (!succeeded) ThrowErrno(Quoted(path));
}

std::string FolderOf(const std::string& path) {
  return path.substr(0, std::max<size_t>(path.rfind('/'), 1));
}

std::string BlockAt(const File& file, off_t offset, off_t size, const std::string& path) {
  std::string block(static_cast<size_t>(std::min(kBlockSize, size - offset)), '\0');
  Must(pread(file.get(), block.data(), block.size(), offset) >= 0, path);
  return block;
}

// From `offset` on, the first block that is not a hole in both.
off_t NextBlock(const File& one, const File& other, off_t offset, off_t size) {
  return std::min(NextData(one, offset, size), NextData(other, offset, size));
}

// It writes only the blocks that differ, so holes stay holes.
void CopyBytes(const std::string& from, const std::string& to, off_t size) {
  const File source = OpenAsOwner(from, O_RDONLY);
  const File sink = OpenAsOwner(to, O_RDWR | O_CREAT);
  Must(ftruncate(sink.get(), size) == 0, to);
  if (ioctl(sink.get(), FICLONE, source.get()) == 0) return;
  for (off_t offset = 0; (offset = NextBlock(source, sink, offset, size)) < size;
       offset += kBlockSize) {
    const std::string block = BlockAt(source, offset, size, from);
    if (block == BlockAt(sink, offset, size, to)) continue;
    errno = ENOSPC;
    Must(pwrite(sink.get(), block.data(), block.size(), offset) == std::ssize(block), to);
  }
}

bool HaveSameBytes(const std::string& one, const std::string& other, off_t size) {
  const File first = OpenAsOwner(one, O_RDONLY);
  const File second = OpenAsOwner(other, O_RDONLY);
  for (off_t offset = 0; (offset = NextBlock(first, second, offset, size)) < size;
       offset += kBlockSize) {
    if (BlockAt(first, offset, size, one) != BlockAt(second, offset, size, other)) return false;
  }
  return true;
}

// In memory, a store through a mapping may leave the time alone.
bool KeepsTimes(const std::string& path) {
  struct statfs system{};
  return statfs(path.c_str(), &system) == 0 && system.f_type != TMPFS_MAGIC;
}

std::map<std::string, std::string> ExtendedAttributes(const std::string& path) {
  const auto fetch = [](const auto& call) {
    std::string bytes(static_cast<size_t>(std::max<ssize_t>(0, call(nullptr, 0))), '\0');
    if (!bytes.empty()) call(bytes.data(), bytes.size());
    return bytes;
  };
  std::istringstream names(
      fetch([&](char* bytes, size_t size) { return llistxattr(path.c_str(), bytes, size); }));
  std::map<std::string, std::string> attributes;
  for (std::string name; std::getline(names, name, '\0');) {
    attributes[name] = fetch([&](char* bytes, size_t size) {
      return lgetxattr(path.c_str(), name.c_str(), bytes, size);
    });
  }
  return attributes;
}

}  // namespace

FileStatus FileStatus::At(const std::string& path) {
  FileStatus status{};
  if (lstat(path.c_str(), &status) != 0 || RealPath(FolderOf(path)) != FolderOf(path)) return {};
  return status;
}

bool FileStatus::HasTimeOf(const FileStatus& other) const {
  return st_mtim.tv_sec == other.st_mtim.tv_sec && st_mtim.tv_nsec == other.st_mtim.tv_nsec;
}

File OpenAsOwner(const std::string& path, int flags) {
  const auto attempt = [&] {
    return open(path.c_str(), flags | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  };
  int file = attempt();
  if (struct stat status{}; file < 0 && errno == EACCES && stat(path.c_str(), &status) == 0 &&
                            chmod(path.c_str(), status.st_mode | S_IRUSR | S_IWUSR) == 0) {
    file = attempt();
    chmod(path.c_str(), status.st_mode);
  }
  Must(file >= 0, path);
  return File(file);
}

off_t NextData(const File& file, off_t offset, off_t size) {
  const off_t data = lseek(file.get(), offset, SEEK_DATA);
  if (data >= 0) return data;
  return errno == ENXIO ? size : offset;
}

FileState::FileState(const std::string& path, FileStore& store, const FileState* earlier)
    : status_(FileStatus::At(path)) {
  if (status_.type() == 0) return;
  attributes_ = ExtendedAttributes(path);
  if (status_.type() == S_IFLNK) target_ = std::filesystem::read_symlink(path);
  if (status_.type() != S_IFREG) return;
  constexpr time_t kCoarsestClock = 2;
  is_old_ = status_.st_mtim.tv_sec + kCoarsestClock < std::time(nullptr);
  if (earlier != nullptr && earlier->IsAt(path, /*trusts_time=*/true)) {
    copy_ = earlier->copy_;
  } else {
    copy_ = store.NewFile();
    CopyBytes(path, *copy_, status_.st_size);
  }
  // Half of the usual limit on descriptors is left for all else.
  constexpr int kMostDescriptors = 512;
  if (status_.st_nlink > 1) inode_ = std::make_shared<File>(OpenAsOwner(path, O_PATH));
  if (inode_ && inode_->get() > kMostDescriptors) inode_.reset();
}

bool FileState::IsAt(const std::string& path, bool trusts_time) const {
  const FileStatus now = FileStatus::At(path);
  if (now.type() != status_.type()) return false;
  if (now.type() == S_IFLNK) return std::filesystem::read_symlink(path) == target_;
  if (now.type() != S_IFREG) return true;
  if (now.st_size != status_.st_size) return false;
  return (trusts_time && is_old_ && now.st_size > kBlockSize && now.HasTimeOf(status_) &&
          KeepsTimes(path)) ||
         HaveSameBytes(path, *copy_, now.st_size);
}

std::string FileState::Remedy(const std::string& path) const {
  const std::string place = QuotedForShell(path);
  const std::string folder = "mkdir -p " + QuotedForShell(FolderOf(path));
  if (status_.type() == S_IFLNK)
    return fmt::format("{} && ln -sfT -- {} {}", folder, QuotedForShell(target_), place);
  if (status_.type() != S_IFREG) return "";
  return fmt::format("{0} && {{ [ ! -L {1} ] || rm {1}; }} && cp -fT {2} {1} && chmod {3:o} {1}",
                     folder, place, QuotedForShell(*copy_), status_.st_mode & ALLPERMS);
}

void FileState::Impose(const Snapshot& snapshot) {
  std::exception_ptr failure;
  const auto for_each = [&failure](auto entry, const auto& end, auto step) {
    for (; entry != end; ++entry) {
      try {
        std::invoke(step, entry->second, entry->first);
      } catch (const std::system_error&) {
        if (!failure) failure = std::current_exception();
      }
    }
  };
  // A folder sorts before all that is in it.
  for (const auto& [path, state] : snapshot) {
    const FileStatus now = FileStatus::At(path);
    if (now.type() == S_IFDIR && (now.st_mode & S_IRWXU) != S_IRWXU)
      chmod(path.c_str(), now.st_mode | S_IRWXU);
  }
  for_each(snapshot.rbegin(), snapshot.rend(), &FileState::Vacate);
  Names filled;
  for_each(snapshot.begin(), snapshot.end(),
           [&](const FileState& state, const std::string& path) { state.Fill(path, filled); });
  for_each(snapshot.rbegin(), snapshot.rend(), &FileState::SetAttributes);
  if (failure) std::rethrow_exception(failure);
}

// A file that is still the same one is mended in place, for the sake of its other names.
void FileState::Vacate(const std::string& path) const {
  const FileStatus now = FileStatus::At(path);
  const bool stays = now.type() == S_IFREG && status_.type() == S_IFREG
                         ? now.identity() == status_.identity()
                         : IsAt(path, /*trusts_time=*/false);
  if (stays || now.type() == 0) return;
  Must(std::remove(path.c_str()) == 0 || (errno == ENOTEMPTY && status_.type() == 0), path);
}

void FileState::Fill(const std::string& path, Names& filled) const {
  const std::string& twin =
      status_.st_nlink > 1 ? filled.try_emplace(status_.identity(), path).first->second : path;
  if (IsAt(path, /*trusts_time=*/false) || status_.type() == 0) return;
  errno = ENOTDIR;
  if (const std::string folder = FolderOf(path); RealPath(folder) != folder) Must(false, path);
  if (status_.type() == S_IFDIR) {
    Must(mkdir(path.c_str(), S_IRWXU) == 0, path);
  } else if (status_.type() == S_IFLNK) {
    Must(symlink(target_.c_str(), path.c_str()) == 0, path);
  } else if (status_.type() != S_IFREG) {
    Must(mknod(path.c_str(), status_.st_mode, status_.st_rdev) == 0, path);
  } else {
    if (inode_) {
      const std::string inode = "/proc/self/fd/" + std::to_string(inode_->get());
      linkat(AT_FDCWD, inode.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW);
    }
    // A file that has lost all its names cannot get one again.
    if (twin != path) std::ignore = link(twin.c_str(), path.c_str());
    CopyBytes(*copy_, path, status_.st_size);
  }
}

// Only the owner can set these, and so nobody else's run can have changed them, but for the time.
void FileState::SetAttributes(const std::string& path) const {
  const FileStatus now = FileStatus::At(path);
  if (now.type() == 0 || now.type() != status_.type()) return;
  const char* const name = path.c_str();
  const bool changes_owner = now.st_uid != status_.st_uid || now.st_gid != status_.st_gid;
  if (changes_owner) std::ignore = lchown(name, status_.st_uid, status_.st_gid);
  if (const auto attributes = ExtendedAttributes(path); attributes != attributes_) {
    for (const auto& [key, value] : attributes) lremovexattr(name, key.c_str());
    for (const auto& [key, value] : attributes_)
      lsetxattr(name, key.c_str(), value.data(), value.size(), 0);
  }
  if (now.type() != S_IFLNK && FileStatus::At(path).st_mode != status_.st_mode)
    chmod(name, status_.st_mode);
  const timespec times[] = {status_.st_atim, status_.st_mtim};
  if (!now.HasTimeOf(status_)) utimensat(AT_FDCWD, name, times, AT_SYMLINK_NOFOLLOW);
}

}  // namespace clrig::internal::cli
