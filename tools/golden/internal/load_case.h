#ifndef CLRIG_TOOLS_GOLDEN_INTERNAL_LOAD_CASE_H_
#define CLRIG_TOOLS_GOLDEN_INTERNAL_LOAD_CASE_H_

#include <string>

#include "clrig/tools/golden/internal/case.h"

namespace clrig::internal::golden {

// Reads a case file and the files that it names. Throws CaseError.
Case LoadCase(const std::string& path);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_INTERNAL_LOAD_CASE_H_
