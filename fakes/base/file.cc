#include "clrig/fakes/base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

namespace clrig::internal {

void ThrowErrno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(),
                          errno == EBADF ? kDescriptorsClosed : what);
}

bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool WriteWholeFile(const std::string& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (file << bytes) file.close();
  return file.good();
}

std::string ReadWholeFile(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

bool IsStream(const std::string& path) {
  struct stat status{};
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/") ||
         (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode));
}

File::File(int descriptor) : descriptor_(descriptor) {
  if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
    descriptor_ = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
  }
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) ThrowErrno("cannot open a descriptor");
  identity_ = {status.st_dev, status.st_ino};
}

File File::InMemory(const char* name) { return File(memfd_create(name, MFD_CLOEXEC)); }

File::~File() {
  if (*this) close(descriptor_);
}

int File::get() const {
  struct stat status{};
  const bool is_ours = descriptor_ >= 0 && fstat(descriptor_, &status) == 0 &&
                       identity_ == std::pair(status.st_dev, status.st_ino);
  return is_ours ? descriptor_ : -1;
}

void File::Resize(uint64_t size) const {
  if (ftruncate(get(), static_cast<off_t>(size)) != 0) ThrowErrno("cannot grow shared memory");
}

void File::WriteAt(uint64_t offset, std::string_view bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        pwrite(get(), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) ThrowErrno("cannot fill shared memory");
    if (written > 0) done += static_cast<size_t>(written);
  }
}

}  // namespace clrig::internal
