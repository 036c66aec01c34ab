#include "tools/cli/files/file_calls.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <cstring>
#include <optional>
#include <utility>

#include "tools/cli/files/file_paths.h"

namespace clrig::internal::cli {
namespace {

#if defined(__x86_64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t kArchitecture = 0;  // Every call is foreign, so no watch is available.
#endif

enum class Effect {
  kOpen,
  kOpenHow,  // its flags lie in memory
  kCreat,
  kTruncate,
  kMake,
  kBind,
  kRemove,
  kRename,
  kLink,
  kAttributes,
  kLinkAttributes,
  kRing,
  kNewView,
};

constexpr int kNoArgument = -1;

// Which arguments name a file: a descriptor, a path from there, or both.
struct PathArguments {
  int descriptor = kNoArgument;
  int path = kNoArgument;
};

struct FileCall {
  int number;
  Effect effect;
  PathArguments first{};
  int flags = kNoArgument;
  PathArguments second{};
};

constexpr PathArguments kByPath = {.path = 0};
constexpr PathArguments kByDescriptor = {.descriptor = 0};
constexpr PathArguments kByBoth = {0, 1};

// Newer than some headers. Every architecture has these numbers.
constexpr int kFchmodat2 = 452;
constexpr int kSetxattrat = 463;
constexpr int kRemovexattrat = 466;

constexpr FileCall kFileCalls[] = {
    {SYS_openat, Effect::kOpen, kByBoth, 2},
    {SYS_openat2, Effect::kOpenHow, kByBoth, 2},
    {SYS_truncate, Effect::kTruncate, kByPath},
    {SYS_mkdirat, Effect::kMake, kByBoth},
    {SYS_mknodat, Effect::kMake, kByBoth},
    {SYS_symlinkat, Effect::kMake, {1, 2}},
    {SYS_bind, Effect::kBind},
    {SYS_unlinkat, Effect::kRemove, kByBoth},
    {SYS_renameat, Effect::kRename, kByBoth, kNoArgument, {2, 3}},
    {SYS_renameat2, Effect::kRename, kByBoth, kNoArgument, {2, 3}},
    {SYS_linkat, Effect::kLink, kByBoth, 4, {2, 3}},
    {SYS_fchmod, Effect::kAttributes, kByDescriptor},
    {SYS_fchmodat, Effect::kAttributes, kByBoth},
    {kFchmodat2, Effect::kAttributes, kByBoth, 3},
    {SYS_fchown, Effect::kAttributes, kByDescriptor},
    {SYS_fchownat, Effect::kAttributes, kByBoth, 4},
    {SYS_utimensat, Effect::kAttributes, kByBoth, 3},
    {SYS_setxattr, Effect::kAttributes, kByPath},
    {SYS_lsetxattr, Effect::kLinkAttributes, kByPath},
    {SYS_fsetxattr, Effect::kAttributes, kByDescriptor},
    {kSetxattrat, Effect::kAttributes, kByBoth, 2},
    {SYS_removexattr, Effect::kAttributes, kByPath},
    {SYS_lremovexattr, Effect::kLinkAttributes, kByPath},
    {SYS_fremovexattr, Effect::kAttributes, kByDescriptor},
    {kRemovexattrat, Effect::kAttributes, kByBoth, 2},
    {SYS_io_uring_setup, Effect::kRing},
    {SYS_chroot, Effect::kNewView},
    {SYS_pivot_root, Effect::kNewView},
    {SYS_mount, Effect::kNewView},
    {SYS_move_mount, Effect::kNewView},
    {SYS_setns, Effect::kNewView},
#ifdef SYS_open
    {SYS_open, Effect::kOpen, kByPath, 1},
    {SYS_creat, Effect::kCreat, kByPath},
    {SYS_mkdir, Effect::kMake, kByPath},
    {SYS_mknod, Effect::kMake, kByPath},
    {SYS_symlink, Effect::kMake, {.path = 1}},
    {SYS_unlink, Effect::kRemove, kByPath},
    {SYS_rmdir, Effect::kRemove, kByPath},
    {SYS_rename, Effect::kRename, kByPath, kNoArgument, {.path = 1}},
    {SYS_link, Effect::kLink, kByPath, kNoArgument, {.path = 1}},
    {SYS_chmod, Effect::kAttributes, kByPath},
    {SYS_chown, Effect::kAttributes, kByPath},
    {SYS_lchown, Effect::kLinkAttributes, kByPath},
    {SYS_utime, Effect::kAttributes, kByPath},
    {SYS_utimes, Effect::kAttributes, kByPath},
    {SYS_futimesat, Effect::kAttributes, kByBoth},
#endif
};

constexpr uint32_t kWritingFlags = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;

std::vector<sock_filter> MakeFileCallFilter() {
  const auto load = [](size_t offset) -> sock_filter {
    return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<uint32_t>(offset));
  };
  const auto skip_unless = [](uint16_t test, uint32_t value, uint8_t count) -> sock_filter {
    return {static_cast<uint16_t>(BPF_JMP | BPF_K | test), 0, count, value};
  };
  const sock_filter hold = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
  const sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  std::vector<sock_filter> filter = {load(offsetof(seccomp_data, arch)),
                                     BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 1, 0), hold,
                                     load(offsetof(seccomp_data, nr))};
  for (const FileCall& call : kFileCalls) {
    const auto number = static_cast<uint32_t>(call.number);
    if (call.effect == Effect::kOpen) {
      const size_t flags =
          offsetof(seccomp_data, args) + (sizeof(uint64_t) * static_cast<size_t>(call.flags));
      filter.insert(filter.end(), {skip_unless(BPF_JEQ, number, 4), load(flags),
                                   skip_unless(BPF_JSET, kWritingFlags, 1), hold, allow});
    } else {
      filter.insert(filter.end(), {skip_unless(BPF_JEQ, number, 1), hold});
    }
  }
  filter.push_back(allow);
  return filter;
}

// Its type, or 0 if there is none.
mode_t TypeAt(const std::string& path) {
  if (path.size() >= PATH_MAX) throw BlindSpot("uses a path that is too long to follow");
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

class HeldCall {
 public:
  HeldCall(pid_t thread, const seccomp_data& data, const FileCall& call)
      : process_("/proc/" + std::to_string(thread)), data_(data), call_(call) {}

  std::vector<FileChange> Changes() && {
    const uint64_t flags = call_.flags == kNoArgument ? 0 : data_.args[call_.flags];
    switch (call_.effect) {
      case Effect::kOpen:
        Open(flags);
        break;
      case Effect::kOpenHow:
        Open(Read<uint64_t>(flags));
        break;
      case Effect::kCreat:
        Open(O_WRONLY | O_CREAT | O_TRUNC);
        break;
      case Effect::kTruncate:
        Open(O_WRONLY);
        break;
      case Effect::kMake:
        Make(PathOf(call_.first, false));
        break;
      case Effect::kBind:
        Bind();
        break;
      case Effect::kRemove:
        Alter(PathOf(call_.first, false), Kind::kName);
        break;
      case Effect::kRename:
        Rename(PathOf(call_.first, false), PathOf(call_.second, false));
        break;
      case Effect::kLink:
        // The file can now be written by another name.
        Alter(PathOf(call_.first, (flags & AT_SYMLINK_FOLLOW) != 0), Kind::kAttributes);
        Make(PathOf(call_.second, false));
        break;
      case Effect::kAttributes:
        Alter(PathOf(call_.first, (flags & AT_SYMLINK_NOFOLLOW) == 0), Kind::kAttributes);
        break;
      case Effect::kLinkAttributes:
        Alter(PathOf(call_.first, false), Kind::kAttributes);
        break;
      case Effect::kRing:
        throw BlindSpot("uses io_uring");
      case Effect::kNewView:
        throw BlindSpot("has its own view of the file system");
    }
    return std::move(changes_);
  }

 private:
  using Kind = FileChange::Kind;
  using Path = std::optional<std::string>;

  // Zeros follow where the memory ends.
  template <class Value>
  Value Read(uint64_t address) const {
    const int memory = open((process_ + "/mem").c_str(), O_RDONLY | O_CLOEXEC);
    if (memory < 0) throw BlindSpot("has a process that clrig may not look into");
    Value value{};
    [[maybe_unused]] const ssize_t size =
        pread(memory, &value, sizeof(value), static_cast<off_t>(address));
    close(memory);
    return value;
  }

  Path PathOf(PathArguments arguments, bool follows) const {
    std::string path;
    if (arguments.path != kNoArgument) {
      const auto bytes = Read<std::array<char, PATH_MAX>>(data_.args[arguments.path]);
      path.assign(bytes.data(), strnlen(bytes.data(), bytes.size()));
    }
    const int descriptor = arguments.descriptor == kNoArgument
                               ? AT_FDCWD
                               : static_cast<int>(data_.args[arguments.descriptor]);
    return PathFrom(descriptor, path, follows);
  }

  Path PathFrom(int descriptor, const std::string& path, bool follows) const {
    if (path.starts_with('/')) return ResolvePath(path, follows, process_);
    const std::string start =
        process_ + (descriptor == AT_FDCWD ? "/cwd/" : "/fd/" + std::to_string(descriptor) + '/');
    return ResolvePath(start + path, follows, process_);
  }

  void Open(uint64_t flags) {
    if ((flags & kWritingFlags) == 0) return;
    const bool creates = (flags & O_CREAT) != 0;
    const bool only_creates = creates && (flags & O_EXCL) != 0;
    const Path path = PathOf(call_.first, !only_creates && (flags & O_NOFOLLOW) == 0);
    if (!path) return;
    const mode_t type = TypeAt(*path);
    const bool writes = type == S_IFREG && !only_creates &&
                        (flags & (kWritingFlags - O_CREAT)) != 0 &&
                        faccessat(AT_FDCWD, path->c_str(), W_OK, AT_EACCESS) == 0;
    if (writes || (type == 0 && creates))
      changes_.push_back(
          {*path, (flags & (O_APPEND | O_TRUNC)) == O_APPEND ? Kind::kAppend : Kind::kWrite});
  }

  void Make(const Path& path) {
    if (path && TypeAt(*path) == 0) changes_.push_back({*path, Kind::kName});
  }

  void Alter(const Path& path, Kind kind) {
    if (path && TypeAt(*path) != 0) changes_.push_back({*path, kind});
  }

  void Bind() {
    const auto address = Read<sockaddr_un>(data_.args[1]);
    const size_t size = std::clamp<size_t>(static_cast<socklen_t>(data_.args[2]),
                                           sizeof(address.sun_family), sizeof(address));
    const std::string path(address.sun_path,
                           strnlen(address.sun_path, size - sizeof(address.sun_family)));
    if (address.sun_family == AF_UNIX && !path.empty()) Make(PathFrom(AT_FDCWD, path, false));
  }

  // All that is in a folder moves with it, and two may change places.
  void Rename(const Path& from, const Path& to) {
    if (!from || !to || TypeAt(*from) == 0) return;
    for (const std::string& root : {*from, *to}) {
      for (const std::string& path : PathsAtOrBelow(root)) {
        for (const std::string& side : {*from, *to})
          changes_.push_back({side + path.substr(root.size()), Kind::kName});
      }
    }
  }

  const std::string process_;
  const seccomp_data& data_;
  const FileCall& call_;
  std::vector<FileChange> changes_;
};

}  // namespace

const std::vector<sock_filter>& FileCallFilter() {
  static const std::vector<sock_filter> filter = MakeFileCallFilter();
  return filter;
}

std::vector<FileChange> ChangesBy(pid_t thread, const seccomp_data& call) {
  const FileCall* const known = std::ranges::find(kFileCalls, call.nr, &FileCall::number);
  if (call.arch != kArchitecture || known == std::end(kFileCalls))
    throw BlindSpot("runs code for another processor");
  return HeldCall(thread, call, *known).Changes();
}

}  // namespace clrig::internal::cli
