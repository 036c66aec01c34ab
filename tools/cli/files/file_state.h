// What is at a path at one moment, and how to make it so again.

#ifndef CLRIG_TOOLS_CLI_FILES_FILE_STATE_H_
#define CLRIG_TOOLS_CLI_FILES_FILE_STATE_H_

#include <sys/stat.h>

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "tools/cli/files/file_store.h"

namespace clrig::internal::cli {

using FileIdentity = std::pair<dev_t, ino_t>;

// All zeros if there is no file, or if a link has taken the place of one of its folders.
struct FileStatus : stat {
  static FileStatus At(const std::string& path);

  mode_t type() const { return st_mode & S_IFMT; }
  FileIdentity identity() const { return {st_dev, st_ino}; }
  bool HasTimeOf(const FileStatus& other) const;
};

// Paths are as in a FileChange. Members throw std::system_error.
class FileState {
 public:
  using Snapshot = std::map<std::string, FileState>;

  // Makes each path hold its state. A folder that should go stays if others have put files in it.
  // After a failure it does the rest, and then throws.
  static void Impose(const Snapshot& snapshot);

  // No file.
  FileState() = default;

  // It shares the copy of `earlier`, if the bytes are still the same.
  FileState(const std::string& path, FileStore& store, const FileState* earlier = nullptr);

  const FileStatus& status() const { return status_; }

  // Whether the path has this type and these bytes. With `trusts_time`, a large file whose old time
  // is unchanged is not read.
  bool IsAt(const std::string& path, bool trusts_time) const;

  // A line of shell that brings back the contents. Empty if there are none.
  std::string Remedy(const std::string& path) const;

 private:
  // Paths that have been filled, by the file that each was.
  using Names = std::map<FileIdentity, std::string>;

  void Vacate(const std::string& path) const;
  void Fill(const std::string& path, Names& filled) const;
  void SetAttributes(const std::string& path) const;

  FileStatus status_{};
  bool is_old_ = false;  // so that a write, however soon, gives it another time
  std::map<std::string, std::string> attributes_;  // the extended ones
  std::string target_;                             // of a symbolic link
  std::shared_ptr<const std::string> copy_;        // of a regular file
  std::shared_ptr<const File> inode_;              // of one with several names, to link it again
};

// Opens a file, even one of the user's own whose mode forbids that. Throws std::system_error.
File OpenAsOwner(const std::string& path, int flags);

// The end of the hole at `offset`, if there is one there, in a file of this size.
off_t NextData(const File& file, off_t offset, off_t size);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_FILES_FILE_STATE_H_
