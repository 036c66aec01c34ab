// The build option that makes a compiler search a folder for headers.

#ifndef CLRIG_TOOLS_GOLDEN_PARSE_SEARCH_OPTION_H_
#define CLRIG_TOOLS_GOLDEN_PARSE_SEARCH_OPTION_H_

#include <string>

namespace clrig::internal::golden {

// " -I FOLDER", whatever characters the path has.
std::string SearchOption(const std::string& folder);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_PARSE_SEARCH_OPTION_H_
