#ifndef CLRIG_TOOLS_GOLDEN_PARSE_LOAD_CASE_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_LOAD_CASE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "clrig/tools/golden/parse/case.h"
#include "clrig/tools/golden/parse/node.h"

namespace clrig::internal::golden {

// A *.golden.toml file. Each member that reads throws CaseError.
class CaseFile {
 public:
  explicit CaseFile(std::string path);

  const std::string& path() const { return path_; }

  // Without [[cases]], one that is empty.
  const std::vector<std::string>& names() const { return names_; }

  // Reads the files that the case names. If `updating`, an expected one may be missing.
  Case Load(size_t index, bool updating = false) const;

 private:
  const std::string path_;
  Node shared_;  // all but the cases
  std::vector<Node> cases_;
  std::vector<std::string> names_;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_LOAD_CASE_H_
