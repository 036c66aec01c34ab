// An owned file descriptor.

#ifndef CLRIG_FAKES_SIM_INTERNAL_FILE_H_
#define CLRIG_FAKES_SIM_INTERNAL_FILE_H_

#include <cstdint>
#include <string_view>
#include <utility>

namespace clrig::internal::sim {

// Throws std::system_error for errno.
[[noreturn]] void ThrowErrno(const char* what);

// Closed on exec, and never one of the standard streams, even if the host has closed those.
class File {
 public:
  File() = default;

  // Takes the result of a call that opens with O_CLOEXEC. Throws std::system_error if that failed.
  explicit File(int descriptor);

  static File InMemory(const char* name);

  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  File(const File&) = delete;
  ~File();

  int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

  // Both throw std::system_error.
  void Resize(uint64_t size) const;
  void WriteAt(uint64_t offset, std::string_view bytes) const;

 private:
  int descriptor_ = -1;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_FILE_H_
