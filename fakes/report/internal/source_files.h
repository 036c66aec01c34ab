// From the name of a source file in a finding to the file itself, and to its name in the project.

#ifndef CLRIG_FAKES_REPORT_INTERNAL_SOURCE_FILES_H_
#define CLRIG_FAKES_REPORT_INTERNAL_SOURCE_FILES_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// The frame's line, if its file can be read. Thread-safe; a file is read once in a process.
// It goes on over the next lines for as long as a parenthesis is open.
std::optional<std::string> TextOfCall(const Finding::Frame& frame);

// The folder that holds the user's sources. docs/ci.md says how it is chosen.
class Project {
 public:
  explicit Project(const std::vector<Finding>& findings);

  const std::filesystem::path& root() const { return root_; }

  // Relative to the root for a file of the project, and otherwise absolute. Empty if it has no
  // file.
  std::filesystem::path PathOf(const Finding::Frame& frame) const;

 private:
  std::filesystem::path root_;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_INTERNAL_SOURCE_FILES_H_
