#include "fakes/engine/llvm/source_lines.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <sstream>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/finding.h"
#include "fakes/engine/internal/includes.h"

namespace clrig::internal::engine {
namespace {

// A generated source may be one line of any length.
constexpr size_t kLongestLine = 300;

// In a text that begins as line 1 of `file`.
std::optional<std::string> FindLine(std::string text, std::string file,
                                    const helper::SourceLine& wanted) {
  using Path = std::filesystem::path;
  // A carriage return ends a line by itself too.
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  std::optional<std::string> found;
  std::istringstream lines(text);
  size_t number = 1;
  for (std::string line; std::getline(lines, line);) {
    if (FollowLineMarker(line, file, number)) continue;
    if (number == wanted.line &&
        Path(file).lexically_normal() == Path(wanted.file).lexically_normal())
      found = line;
    ++number;
  }
  return found;
}

std::optional<std::string> FindLine(const Unit& unit, const helper::SourceLine& wanted) {
  if (unit.language == Language::kOpenClC) {
    if (auto line = FindLine(unit.text, report::kStringSource, wanted)) return line;
  }
  for (const Header& header : unit.headers) {
    if (auto line = FindLine(header.text, header.name, wanted)) return line;
  }
  if (unit.directory.empty()) return std::nullopt;
  const std::filesystem::path path = std::filesystem::path(unit.directory) / wanted.file;
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  return FindLine(ReadWholeFile(path), wanted.file, wanted);
}

bool TextHasWord(std::string_view text, std::string_view word) {
  for (size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || !IsWordCharacter(text[at - 1])) &&
        (end == text.size() || !IsWordCharacter(text[end])))
      return true;
  }
  return false;
}

}  // namespace

const std::string& SourceLines::NameInSource(const std::string& variable) {
  const auto [entry, is_new] = names_.try_emplace(variable, variable);
  for (std::string name = variable; is_new && !name.empty(); name.pop_back()) {
    if (std::ranges::any_of(units_, [&](const Unit& unit) { return TextHasWord(unit.text, name); }))
      return entry->second = name;
    if (name.back() < '0' || name.back() > '9') break;
  }
  return entry->second;
}

const std::string& SourceLines::TextOf(const helper::SourceLine& line) {
  const auto [entry, is_new] = known_.try_emplace({line.unit, line.file, line.line});
  for (size_t i = 0; is_new && i < units_.size(); ++i) {
    if (const auto text = FindLine(units_[(line.unit + i) % units_.size()], line))
      return entry->second = Shortened(Trim(*text), kLongestLine);
  }
  return entry->second;
}

}  // namespace clrig::internal::engine
