// The numbers that options take. Each throws UsageError, which names `option`.

#ifndef CLRIG_TOOLS_CLI_VERBS_OPTION_VALUES_H_
#define CLRIG_TOOLS_CLI_VERBS_OPTION_VALUES_H_

#include <chrono>
#include <cstdint>
#include <string>

namespace clrig::internal::cli {

uint64_t ReadWholeNumber(const char* option, const std::string& text);

// For --jobs.
size_t ReadJobs(const std::string& text);

// Zero stands for no limit.
std::chrono::milliseconds ReadTimeLimit(const char* option, const std::string& text);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_VERBS_OPTION_VALUES_H_
