// One line on standard error that is written over, and only on a terminal.

#ifndef CLRIG_FAKES_REPORT_PROGRESS_LINE_H_
#define CLRIG_FAKES_REPORT_PROGRESS_LINE_H_

#include <string>

namespace clrig::internal::report {

class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Hide(); }

  void Show(const std::string& text);

  // Before anything else is printed.
  void Hide();

 private:
  const bool is_terminal_;
  bool has_line_ = false;
  std::string shown_;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_PROGRESS_LINE_H_
