// How a golden case has ended.

#ifndef CLRIG_TOOLS_GOLDEN_RESULT_H_
#define CLRIG_TOOLS_GOLDEN_RESULT_H_

#include <string>
#include <vector>

namespace clrig {

enum class GoldenOutcome {
  kPassed,
  kFailed,   // a value differs, the program does not build, or an OpenCL call fails
  kInvalid,  // the case file, or a file that it names, has a mistake
  kSkipped,  // the device lacks what the case requires
};

struct GoldenProblem {
  int line = 1;  // of the case file
  std::string message{};
};

struct GoldenResult {
  GoldenOutcome outcome = GoldenOutcome::kPassed;
  std::vector<GoldenProblem> problems{};  // empty just when the case passed; a skip says why
};

}  // namespace clrig

#endif  // CLRIG_TOOLS_GOLDEN_RESULT_H_
