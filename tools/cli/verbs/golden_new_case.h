#ifndef CLRIG_TOOLS_CLI_VERBS_GOLDEN_NEW_CASE_H_
#define CLRIG_TOOLS_CLI_VERBS_GOLDEN_NEW_CASE_H_

#include <string>

#include "tools/cli/verbs/backend.h"

namespace clrig::internal::cli {

// Writes NAME.golden.toml beside NAME.cl, prints what it did, and returns the exit status.
int WriteNewCase(const std::string& source_path, const Backend& backend);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_GOLDEN_NEW_CASE_H_
