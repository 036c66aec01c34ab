// Reading the strings that drivers return.

#ifndef CLRIG_RUNTIME_INTERNAL_TEXT_H_
#define CLRIG_RUNTIME_INTERNAL_TEXT_H_

#include <string>
#include <string_view>
#include <utility>

namespace clrig::internal {

// Whether a space-separated list holds `word` as a whole.
bool HasWord(std::string_view list, std::string_view word);

bool ContainsIgnoringCase(std::string_view text, std::string_view part);

// {1, 2} for "OpenCL 1.2 vendor text", and {0, 0} for text of any other form.
std::pair<int, int> ParseVersion(const std::string& text);

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_TEXT_H_
