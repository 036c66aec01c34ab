// Memory that is zero at first, costs nothing until it is written, and ends in a guard page.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_PAGES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_PAGES_H_

#include <cstddef>

namespace clrig::internal::helper {

class Pages {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { Release(); }

  // Starts afresh if it has too few. Throws std::system_error.
  std::byte* Reserve(size_t size);
  void Release();

  size_t size() const { return size_; }

 private:
  std::byte* start_ = nullptr;
  size_t size_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_PAGES_H_
