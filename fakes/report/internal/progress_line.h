// One line on standard error that is written over, and only on a terminal.

#ifndef CLRIG_FAKES_REPORT_INTERNAL_PROGRESS_LINE_H_
#define CLRIG_FAKES_REPORT_INTERNAL_PROGRESS_LINE_H_

#include <chrono>
#include <string>

namespace clrig::internal::report {

class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Hide(); }

  // Does nothing if the line has changed a moment ago.
  void Show(const std::string& text);

  // Before anything else is printed.
  void Hide();

 private:
  const bool is_terminal_;
  bool has_line_ = false;
  bool shown_ = false;
  std::chrono::steady_clock::time_point changed_;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_INTERNAL_PROGRESS_LINE_H_
