#include "clrig/runtime/internal/text.h"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace clrig::internal {

bool HasWord(std::string_view list, std::string_view word) {
  while (!list.empty()) {
    const size_t end = std::min(list.find_first_of(" \t\n"), list.size());
    if (end != 0 && list.substr(0, end) == word) return true;
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return false;
}

bool ContainsIgnoringCase(std::string_view text, std::string_view part) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return part.empty() || !std::ranges::search(text, part, {}, lower, lower).empty();
}

std::pair<int, int> ParseVersion(const std::string& text) {
  std::istringstream stream(text);
  std::string opencl;
  char dot = 0;
  std::pair<int, int> version;
  stream >> opencl >> version.first >> dot >> version.second;
  return stream && opencl == "OpenCL" && dot == '.' ? version : std::pair(0, 0);
}

}  // namespace clrig::internal
