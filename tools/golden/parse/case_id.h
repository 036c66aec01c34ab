// One of the cases that a file holds.

#ifndef CLRIG_TOOLS_GOLDEN_PARSE_CASE_ID_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_CASE_ID_H_

#include <cstddef>
#include <string>

namespace clrig::internal::golden {

struct CaseId {
  // "blur.golden.toml", or "blur.golden.toml:wide" for one of several.
  std::string Label() const { return name.empty() ? path : path + ':' + name; }

  std::string path;
  std::string name{};  // empty if it is the file's only case
  size_t index = 0;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_CASE_ID_H_
