// A file that a verb writes at its end. It is emptied at once, so that an earlier run's can never
// pass for this one's, however clrig ends. If nothing is run after all, it is put back.

#ifndef CLRIG_TOOLS_CLI_OUTPUT_OUTPUT_FILE_H_
#define CLRIG_TOOLS_CLI_OUTPUT_OUTPUT_FILE_H_

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>

#include "clrig/fakes/base/file.h"

namespace clrig::internal::cli {

class OutputFile {
 public:
  // `noun` is for messages, as in "the report". Throws UsageError if it cannot be written.
  OutputFile(std::string noun, std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // Removes a file that is still empty, since that is no valid one.
  ~OutputFile();

  // Whether writing there would replace something. A device, a pipe or an inherited descriptor is
  // only added to.
  static bool HasContents(const std::string& path);

  // From now on it is not put back.
  void NoteStart() { earlier_.reset(); }

  // Throws std::runtime_error.
  void Write(std::string_view text);

 private:
  struct Earlier {
    std::string text;
    struct stat status;
  };

  File Open() const;
  std::string CannotWrite(int error) const;

  const std::string noun_;
  const std::string path_;
  File stream_;  // a plain file is opened late, since the program may remove or replace it
  std::optional<Earlier> earlier_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_OUTPUT_OUTPUT_FILE_H_
