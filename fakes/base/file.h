// An owned file descriptor, and reading and writing in full.

#ifndef CLRIG_FAKES_BASE_FILE_H_
#define CLRIG_FAKES_BASE_FILE_H_

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace clrig::internal {

inline constexpr const char* kDescriptorsClosed =
    "the program closed clrig's descriptors while they were in use";

// Throws std::system_error for errno.
[[noreturn]] void ThrowErrno(const std::string& what);

// Both return false, with errno set, if they fail. The first waits even if `descriptor` would not.
bool WriteAll(int descriptor, std::string_view bytes);
bool WriteWholeFile(const std::string& path, std::string_view bytes);

// Empty if it cannot be read.
std::string ReadWholeFile(const std::string& path);

// Whether it is a device, a pipe, a folder or an inherited descriptor, and so not to be replaced.
bool IsStream(const std::string& path);

// Closed on exec, and never one of the standard streams, even if the host has closed those.
//
// The host may close any descriptor and use its number again. So each use first checks that the
// number still leads to the same file, and a File that has lost its own is empty.
class File {
 public:
  File() = default;

  // Takes the result of a call that opens with O_CLOEXEC. Throws std::system_error if that failed.
  explicit File(int descriptor);

  static File InMemory(const char* name);

  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), identity_(std::move(other.identity_)) {}
  File& operator=(File other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(identity_, other.identity_);
    return *this;
  }
  File(const File&) = delete;
  ~File();

  // -1 if it is empty. Ask anew for each system call.
  int get() const;
  explicit operator bool() const { return get() >= 0; }

  // Both throw std::system_error.
  void Resize(uint64_t size) const;
  void WriteAt(uint64_t offset, std::string_view bytes) const;

 private:
  int descriptor_ = -1;
  std::pair<dev_t, ino_t> identity_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_FILE_H_
