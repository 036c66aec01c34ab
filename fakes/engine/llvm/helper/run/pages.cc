#include "fakes/engine/llvm/helper/run/pages.h"

#include <sys/mman.h>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/pages.h"

namespace clrig::internal::helper {

std::byte* Pages::Reserve(size_t size) {
  if (size <= size_) return start_;
  Release();
  size = RoundUp(size, PageSize());
  void* const whole = mmap(nullptr, size + 2 * PageSize(), PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole == MAP_FAILED) ThrowErrno("cannot map memory for a launch");
  start_ = static_cast<std::byte*>(whole) + PageSize();
  size_ = size;
  // One byte must not cost a huge page.
  madvise(start_, size, MADV_NOHUGEPAGE);
  if (mprotect(start_, size, PROT_READ | PROT_WRITE) != 0) {
    Release();
    ThrowErrno("cannot map memory for a launch");
  }
  return start_;
}

void Pages::Release() {
  if (start_ != nullptr) munmap(start_ - PageSize(), size_ + 2 * PageSize());
  start_ = nullptr;
  size_ = 0;
}

}  // namespace clrig::internal::helper
