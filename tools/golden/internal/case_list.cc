#include "clrig/tools/golden/internal/case_list.h"

namespace clrig::internal::golden {

std::vector<CaseId> ListCases(const std::string& path) { return {{path}}; }

}  // namespace clrig::internal::golden
