// The cases that a file holds.

#ifndef CLRIG_TOOLS_GOLDEN_INTERNAL_CASE_LIST_H_
#define CLRIG_TOOLS_GOLDEN_INTERNAL_CASE_LIST_H_

#include <cstddef>
#include <string>
#include <vector>

namespace clrig::internal::golden {

struct CaseId {
  // "blur.golden.toml", or "blur.golden.toml:wide" for one of several.
  std::string Label() const { return name.empty() ? path : path + ':' + name; }

  std::string path;
  std::string name{};  // empty if it is the file's only case
  size_t index = 0;
};

// Never empty. A file that cannot be read has one case, whose run says why.
std::vector<CaseId> ListCases(const std::string& path);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_INTERNAL_CASE_LIST_H_
