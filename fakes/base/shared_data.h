// Plain data in memory that forked processes share.

#ifndef CLRIG_FAKES_BASE_SHARED_DATA_H_
#define CLRIG_FAKES_BASE_SHARED_DATA_H_

#include <sys/mman.h>

#include <memory>
#include <new>

namespace clrig::internal {

// It starts as zeros, and a page costs nothing until it is used. Throws std::bad_alloc.
template <class T>
std::shared_ptr<T> MakeShared() {
  void* const memory =
      mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<T*>(memory), [](T* data) { munmap(data, sizeof(T)); }};
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_SHARED_DATA_H_
