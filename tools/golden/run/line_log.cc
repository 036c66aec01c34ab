#include "clrig/tools/golden/run/line_log.h"

#include <iterator>
#include <utility>

#include "clrig/fakes/report/call_scope.h"

namespace clrig::internal::golden {
namespace {

constinit thread_local LineLog* current = nullptr;

}  // namespace

LineLog::Span::Span(int line) {
  if (current != nullptr) outer_line_ = current->Turn(line);
}

LineLog::Span::~Span() {
  if (current != nullptr) current->Turn(outer_line_);
}

LineLog::LineLog() : outer_(std::exchange(current, this)) {}

LineLog::~LineLog() { current = outer_; }

int LineLog::LineOf(uint64_t serial) const { return std::prev(lines_.upper_bound(serial))->second; }

int LineLog::Turn(int line) {
  const int before = lines_.rbegin()->second;
  // A scope draws a number above that of every call so far.
  const report::CallScope mark("", this);
  lines_[report::CallScope::CurrentSerial()] = line;
  return before;
}

}  // namespace clrig::internal::golden
