#include "clrig/fakes/report/build_log.h"

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <sstream>
#include <string_view>

#include "clrig/fakes/base/words.h"

namespace clrig::internal::report {
namespace {

// Takes ":12" off the end.
std::optional<int> TakeLastNumber(std::string_view& place) {
  const size_t colon = place.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  int number = 0;
  const char* const end = std::to_address(place.end());
  const auto [stop, error] = std::from_chars(&place[colon] + 1, end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  place = place.substr(0, colon);
  return number;
}

// Clang shows the line above one with a caret. From version 17 on, both begin with a margin.
std::string ShownLine(std::istream& rest) {
  std::string line;
  std::string marks;
  std::getline(rest, line);
  std::getline(rest, marks);
  if (marks.find('^') == std::string::npos || marks.find_first_not_of(" |~^") != std::string::npos)
    return "";
  const size_t bar = marks.find('|');
  return std::string(Trim(line.erase(0, bar == std::string::npos ? 0 : bar + 1)));
}

// `error` is "file:line:column: error: text".
std::vector<Finding::Site> SitesOfError(std::string_view error, std::istream& rest) {
  const size_t end = std::min(error.find(": error:"), error.find(": fatal error:"));
  if (end == std::string_view::npos) return {};
  std::string_view file = error.substr(0, end);
  const std::optional<int> line = TakeLastNumber(file) ? TakeLastNumber(file) : std::nullopt;
  if (!line) return {};
  return {{.file = std::string(file == kStringSource ? "" : file),
           .line = *line,
           .text = ShownLine(rest),
           .role = "error at"}};
}

}  // namespace

BuildError FirstErrorIn(const std::string& log) {
  std::istringstream lines(log);
  std::string first_line;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error:") != std::string::npos) return {line, SitesOfError(line, lines)};
    if (first_line.empty()) first_line = line;
  }
  return {first_line};
}

}  // namespace clrig::internal::report
