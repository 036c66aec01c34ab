#include "fakes/engine/llvm/source_lines.h"

#include <filesystem>
#include <iomanip>
#include <optional>
#include <sstream>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::engine {
namespace {

// A generated source may be one line of any length.
constexpr size_t kLongestLine = 300;

std::string Trimmed(const std::string& line) {
  constexpr const char* kSpace = " \t\r\f\v";
  const size_t begin = line.find_first_not_of(kSpace);
  if (begin == std::string::npos) return "";
  const size_t size = line.find_last_not_of(kSpace) + 1 - begin;
  return size <= kLongestLine ? line.substr(begin, size) : line.substr(begin, kLongestLine) + "...";
}

// Follows `#line 7 "name"` and `# 7 "name"`, in a text that begins as line 1 of `file`.
std::optional<std::string> FindLine(const std::string& text, std::filesystem::path file,
                                    const helper::SourceLine& wanted) {
  const std::filesystem::path wanted_file = std::filesystem::path(wanted.file).lexically_normal();
  std::optional<std::string> found;
  std::istringstream lines(text);
  uint32_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const size_t start = line.find_first_not_of(" \t");
    if (start != std::string::npos && line[start] == '#') {
      const size_t word = line.find_first_not_of(" \t", start + 1);
      const bool is_spelled_out = word != std::string::npos && line.compare(word, 4, "line") == 0;
      std::istringstream marker(line.substr(is_spelled_out ? word + 4 : start + 1));
      if (uint32_t next = 0; marker >> next) {
        number = next - 1;
        if (std::string name; marker >> std::quoted(name)) file = name;
      }
    } else if (number == wanted.line && file.lexically_normal() == wanted_file) {
      found = line;
    }
  }
  return found;
}

std::optional<std::string> FindLine(const Unit& unit, const helper::SourceLine& wanted) {
  if (auto line = FindLine(unit.text, report::kStringSource, wanted)) return line;
  if (unit.directory.empty()) return std::nullopt;
  for (const Header& header : unit.headers) {
    if (auto line = FindLine(header.text, header.name, wanted)) return line;
  }
  const std::filesystem::path path = std::filesystem::path(unit.directory) / wanted.file;
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  return FindLine(ReadWholeFile(path), wanted.file, wanted);
}

}  // namespace

const std::string& SourceLines::TextOf(const helper::SourceLine& line) {
  const auto [entry, is_new] = known_.try_emplace({line.unit, line.file, line.line});
  for (size_t i = 0; is_new && i < units_.size(); ++i) {
    if (const auto text = FindLine(units_[(line.unit + i) % units_.size()], line))
      return entry->second = Trimmed(*text);
  }
  return entry->second;
}

}  // namespace clrig::internal::engine
