// The files that a run has written. They are found by looking, in the places where results usually
// go, so some may be another program's.

#ifndef CLRIG_TOOLS_CLI_WRITTEN_FILES_H_
#define CLRIG_TOOLS_CLI_WRITTEN_FILES_H_

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace clrig::internal::cli {

class WrittenFiles {
 public:
  // It looks at each of `named` and below the current folder; and in the temporary folder and those
  // that the command's arguments lead to.
  WrittenFiles(const std::vector<std::string>& command, std::vector<std::string> named);

  // The Digest of each that has been written since the last call, by its path. The run must have
  // ended: a file that is still open for writing is another program's, unless the user named it.
  std::map<std::string, std::string> Take();

  // Those of `named` at or below which Take has seen nothing written.
  const std::vector<std::string>& unwritten() const { return unwritten_; }

 private:
  using Stamp = std::tuple<ino_t, off_t, int64_t, int64_t>;
  using Stamps = std::map<std::string, Stamp>;

  Stamps Look() const;
  bool IsGiven(const std::string& real_path) const;

  std::vector<std::string> named_;
  std::vector<std::string> unwritten_;
  std::vector<std::string> arguments_;
  std::vector<std::string> folders_;
  Stamps stamps_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_WRITTEN_FILES_H_
