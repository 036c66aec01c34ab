// A file that takes its name only once it is complete.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_DRAFT_FILE_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_DRAFT_FILE_H_

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

namespace clrig::internal::golden {

// Where the links of `path` lead, even if no file is there yet.
std::filesystem::path RealPathOf(const std::filesystem::path& path);

// Each member throws std::system_error, whose text omits the path. Unless one of the last two has
// returned, the target is untouched and nothing is left behind.
class DraftFile {
 public:
  explicit DraftFile(std::filesystem::path target);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  // Where the bytes are meanwhile: in the target's folder.
  const std::filesystem::path& path() const { return draft_; }

  void Write(std::span<const std::byte> bytes);
  void Write(const std::string& text) { Write(std::as_bytes(std::span(text))); }

  // Keeps the permissions of a file that is there. A link is replaced, not followed.
  void Replace();

  // Fails if anything has the target's name.
  void Create();

 private:
  const std::filesystem::path target_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_DRAFT_FILE_H_
