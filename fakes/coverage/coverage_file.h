// The file that the user has asked for, and the sources that are saved beside it.

#ifndef CLRIG_FAKES_COVERAGE_COVERAGE_FILE_H_
#define CLRIG_FAKES_COVERAGE_COVERAGE_FILE_H_

#include <string>

#include "clrig/fakes/coverage/record.h"

namespace clrig::internal::coverage {

inline constexpr const char* kIncomplete =
    "the coverage lacks some programs, since their counts had no room or were written over";

class CoverageFile {
 public:
  // Changes no file. Throws std::invalid_argument if it cannot be written, or holds other work.
  explicit CoverageFile(const std::string& path);

  // Absolute, and without links.
  const std::string& path() const { return path_; }

  // Replaces the file at one stroke, or else leaves it. Any thread or process may call it at any
  // time. Throws std::runtime_error.
  void Write(const Record& record) const;

 private:
  // Returns the copy's path.
  std::string Save(const Source& source) const;

  std::string path_;
};

}  // namespace clrig::internal::coverage

#endif  // CLRIG_FAKES_COVERAGE_COVERAGE_FILE_H_
