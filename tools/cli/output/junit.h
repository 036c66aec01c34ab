// Test results as JUnit XML, which CI servers and Bazel read.

#ifndef CLRIG_TOOLS_CLI_OUTPUT_JUNIT_H_
#define CLRIG_TOOLS_CLI_OUTPUT_JUNIT_H_

#include <cstdint>
#include <string>
#include <vector>

namespace clrig::internal::cli {

// Its texts may hold any bytes.
struct JunitCase {
  enum class Result : uint8_t { kPassed, kFailure, kError, kSkipped };

  std::string file{};
  std::string name{};
  Result result = Result::kPassed;
  std::string cause{};  // its first line becomes the message
  std::string output{};
  std::string error_output{};
  double seconds = 0;
};

// Before the run, so that an earlier one's results cannot pass for its own. Throws UsageError if
// the file cannot be written, or holds something other than XML.
void ClearJunitFile(const std::string& path);

// Throws std::runtime_error if that fails.
void WriteJunitFile(const std::string& path, const std::string& suite,
                    const std::vector<JunitCase>& cases);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_OUTPUT_JUNIT_H_
