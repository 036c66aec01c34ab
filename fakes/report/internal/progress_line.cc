#include "clrig/fakes/report/internal/progress_line.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

namespace clrig::internal::report {
namespace {

bool IsTerminal() {
  const char* const terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

ProgressLine::ProgressLine() : is_terminal_(IsTerminal()) {}

void ProgressLine::Show(const std::string& text) {
  if (!is_terminal_ || text == shown_) return;
  // The program's last line may be unfinished.
  std::fprintf(stderr, "%s\x1b[K%.78s", std::exchange(has_line_, true) ? "\r" : "\n", text.c_str());
  shown_ = text;
}

void ProgressLine::Hide() {
  if (!std::exchange(shown_, "").empty()) std::fputs("\r\x1b[K", stderr);
}

}  // namespace clrig::internal::report
