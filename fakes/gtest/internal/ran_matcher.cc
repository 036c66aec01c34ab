#include "clrig/fakes/gtest/internal/ran_matcher.h"

#include <ostream>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal {

bool RanMatcher::MatchAndExplain(const CommandRecord& record, std::ostream* out) const {
  if (record.kernel != name && record.function != name) return false;
  if (record.status < 0) return false;
  if (arguments.empty()) return true;
  if (record.arguments.size() != arguments.size()) {
    if (out != nullptr) *out << "which had " << Count(record.arguments.size(), "argument");
    return false;
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::optional<ArgumentRecord>& expected = arguments[i];
    if (!expected || record.arguments[i] == *expected) continue;
    if (out != nullptr)
      *out << "whose argument " << i << " was " << record.arguments[i] << ", not " << *expected;
    return false;
  }
  return true;
}

void RanMatcher::DescribeTo(std::ostream* out) const {
  *out << "is a completed " << Quoted(name);
  for (size_t i = 0; i < arguments.size(); ++i) {
    *out << (i == 0 ? " with " : ", ");
    if (const std::optional<ArgumentRecord>& expected = arguments[i]) {
      *out << *expected;
    } else {
      *out << "anything";
    }
  }
}

void RanMatcher::DescribeNegationTo(std::ostream* out) const {
  *out << "not (";
  DescribeTo(out);
  *out << ")";
}

}  // namespace clrig::internal
