// A large file that processes share by mapping it. Only the parts that they claim take room, and a
// full disk refuses the claim, where a plain store would die of SIGBUS. It holds no descriptor.

#ifndef CLRIG_FAKES_BASE_SPARSE_FILE_H_
#define CLRIG_FAKES_BASE_SPARSE_FILE_H_

#include <cstddef>
#include <string>

namespace clrig::internal {

// Thread-safe, and takes no lock.
class SparseFile {
 public:
  // Makes it, all zeros, unless it is there. Under `ulimit -f` or `ulimit -v` it may have less than
  // `size`. Throws std::system_error.
  SparseFile(const std::string& path, size_t size);
  SparseFile(const SparseFile&) = delete;
  SparseFile& operator=(const SparseFile&) = delete;
  ~SparseFile();

  // Makes these bytes safe to use, and leaves them as they are. Null if there is no room.
  void* Claim(size_t offset, size_t size) const;

  // For bytes that this process has claimed.
  void* At(size_t offset) const { return start_ + offset; }

 private:
  std::byte* start_ = nullptr;
  size_t size_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_SPARSE_FILE_H_
