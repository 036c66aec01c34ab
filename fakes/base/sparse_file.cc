#include "clrig/fakes/base/sparse_file.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/pages.h"

namespace clrig::internal {
namespace {

size_t LimitOf(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

// Has Linux add zero to the page's first word, atomically. It gets an error in place of a signal.
bool CanWrite(std::byte* page) {
  return syscall(SYS_futex, page, FUTEX_WAKE_OP_PRIVATE, 0, 0L, page,
                 FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) >= 0 ||
         errno != EFAULT;
}

}  // namespace

SparseFile::SparseFile(const std::string& path, size_t size) : size_(size) {
  const auto require = [&path](bool succeeded) {
    if (succeeded) return;
    const int error = errno;
    throw std::system_error(error, std::generic_category(), "cannot use " + path);
  };
  const int descriptor =
      static_cast<int>(TEMP_FAILURE_RETRY(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)));
  require(descriptor >= 0);
  const File file(descriptor);
  if (const off_t present = lseek(file.get(), 0, SEEK_END); present > 0) {
    size_ = static_cast<size_t>(present);
  } else {
    size_ = std::min(size_, LimitOf(RLIMIT_FSIZE));
    require(ftruncate(file.get(), static_cast<off_t>(size_)) == 0);
  }
  // Most of the address space must be left to the program.
  constexpr size_t kShare = 16;
  size_ = std::min(size_, LimitOf(RLIMIT_AS) / kShare);
  // Without rights, not even mlockall fills it.
  void* const memory = mmap(nullptr, size_, PROT_NONE, MAP_SHARED, file.get(), 0);
  require(memory != MAP_FAILED);
  // Reading ahead would fill megabytes with zeros.
  madvise(memory, size_, MADV_RANDOM);
  start_ = static_cast<std::byte*>(memory);
}

SparseFile::~SparseFile() { munmap(start_, size_); }

void* SparseFile::Claim(size_t offset, size_t size) const {
  if (offset > size_ || size > size_ - offset) return nullptr;
  const size_t end = offset + size;
  if (mprotect(start_, end, PROT_READ | PROT_WRITE) != 0) return nullptr;
  for (size_t page = offset - offset % PageSize(); page < end; page += PageSize()) {
    if (!CanWrite(start_ + page)) return nullptr;
  }
  return At(offset);
}

}  // namespace clrig::internal
