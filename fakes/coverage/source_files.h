// Which file a program's text has come from.

#ifndef CLRIG_FAKES_COVERAGE_SOURCE_FILES_H_
#define CLRIG_FAKES_COVERAGE_SOURCE_FILES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/coverage/program_map.h"

namespace clrig::internal::coverage {

// Stands before code of clrig's own in a program, which is then left out.
inline constexpr const char* kOwnCode = "\n#line 1 \"<clrig>\"\n";
inline constexpr std::string_view kOwnCodeName = "<clrig>";

// While it lives, the programs that this thread builds have their text from that file.
class SourceFile {
 public:
  explicit SourceFile(const std::string& path);
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;
  ~SourceFile();

  // Empty if there is none, or no record is active.
  static std::string Current();

 private:
  std::string path_;
  const SourceFile* const outer_;
};

// Each with its ending, which may also be a carriage return alone, as for a compiler.
std::vector<std::string_view> SplitLines(std::string_view text);

// The real path, if that file has the source's text in each of its lines with code. Else empty.
std::string RealPathIfSame(const std::string& path, const ProgramMap& map, uint32_t source);

}  // namespace clrig::internal::coverage

#endif  // CLRIG_FAKES_COVERAGE_SOURCE_FILES_H_
