// What a misspelt name was meant to be.

#ifndef CLRIG_FAKES_BASE_SPELLING_H_
#define CLRIG_FAKES_BASE_SPELLING_H_

#include <span>
#include <string>
#include <string_view>

namespace clrig::internal {

struct NearestName {
  std::string name;
  bool is_close;  // Whether it is likely what was meant, and not just the least unlike.
};

// The first of the names that are most like `typed`, whatever the case. There must be one.
NearestName FindNearestName(std::string_view typed, std::span<const std::string> names);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_SPELLING_H_
