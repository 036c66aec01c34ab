// The cases that a file holds.

#ifndef CLRIG_TOOLS_GOLDEN_CASE_LIST_H_
#define CLRIG_TOOLS_GOLDEN_CASE_LIST_H_

#include <string>
#include <vector>

#include "clrig/tools/golden/parse/case_id.h"

namespace clrig::internal::golden {

// Never empty. A file that cannot be read has one case, whose run says why.
std::vector<CaseId> ListCases(const std::string& path);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_CASE_LIST_H_
