// Sizes in whole pages.

#ifndef CLRIG_FAKES_BASE_PAGES_H_
#define CLRIG_FAKES_BASE_PAGES_H_

#include <unistd.h>

#include <cstddef>

namespace clrig::internal {

inline size_t PageSize() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

inline size_t RoundUp(size_t size, size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_PAGES_H_
