#include "clrig/fakes/sim/internal/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace clrig::internal::sim {

void ThrowErrno(const char* what) { throw std::system_error(errno, std::generic_category(), what); }

File::File(int descriptor) : descriptor_(descriptor) {
  if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
    descriptor_ = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
  }
  if (descriptor_ < 0) ThrowErrno("cannot open a descriptor");
}

File File::InMemory(const char* name) { return File(memfd_create(name, MFD_CLOEXEC)); }

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::Resize(uint64_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0)
    ThrowErrno("cannot grow shared memory");
}

void File::WriteAt(uint64_t offset, std::string_view bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) ThrowErrno("cannot fill shared memory");
    if (written > 0) done += static_cast<size_t>(written);
  }
}

}  // namespace clrig::internal::sim
