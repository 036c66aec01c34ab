#ifndef CLRIG_TOOLS_GOLDEN_DATA_CASE_ERROR_H_
#define CLRIG_TOOLS_GOLDEN_DATA_CASE_ERROR_H_

#include <stdexcept>
#include <string>

namespace clrig::internal::golden {

// Text about one line of a case file. Line 0 stands for a line that is not known yet.
class LineError : public std::runtime_error {
 public:
  explicit LineError(const std::string& cause, int line = 0)
      : std::runtime_error(cause), line_(line) {}

  int line() const { return line_; }

 private:
  int line_;
};

// A mistake in a case file, or in a file that it names.
class CaseError : public LineError {
 public:
  using LineError::LineError;
};

// A well-formed case that the device did not carry out.
class RunError : public LineError {
 public:
  explicit RunError(const std::string& cause, int line = 0, int code = 0)
      : LineError(cause, line), code_(code) {}

  // OpenCL's, or 0.
  int code() const { return code_; }

 private:
  int code_;
};

// Returns action(), and gives a line and a subject to any CaseError that has none.
template <typename Action>
decltype(auto) AtLine(int line, const std::string& subject, const Action& action) {
  try {
    return action();
  } catch (const CaseError& error) {
    if (error.line() != 0) throw;
    throw CaseError(subject + ": " + error.what(), line);
  }
}

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_CASE_ERROR_H_
