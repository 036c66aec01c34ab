#include "clrig/fakes/report/progress_line.h"

#include <cstdio>
#include <utility>

#include "clrig/fakes/report/text.h"

namespace clrig::internal::report {

ProgressLine::ProgressLine() : is_terminal_(IsTerminal(stderr)) {}

void ProgressLine::Show(const std::string& text) {
  if (!is_terminal_ || text == shown_) return;
  // The program's last line may be unfinished.
  std::fprintf(stderr, "%s\x1b[K%.78s", std::exchange(has_line_, true) ? "\r" : "\n",
               Printable(text).c_str());
  shown_ = text;
}

void ProgressLine::Hide() {
  if (!std::exchange(shown_, "").empty()) std::fputs("\r\x1b[K", stderr);
}

}  // namespace clrig::internal::report
