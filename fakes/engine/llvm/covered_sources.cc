#include "fakes/engine/llvm/covered_sources.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "clrig/fakes/base/file.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/coverage/source_files.h"
#include "clrig/fakes/report/finding.h"
#include "fakes/engine/internal/includes.h"

namespace clrig::internal::engine {
namespace {

// The files that a text was made of, as far as its line markers tell.
class TextsByName {
 public:
  void Add(std::string_view text, const std::string& name) {
    std::vector<Open> open = {{name, false}};
    size_t number = 1;
    bool has_guard = false;
    for (const std::string_view line : coverage::SplitLines(text)) {
      std::string next_name = open.back().name;
      size_t next = number + 1;
      if (line.find(kOnceGuard) != std::string_view::npos) {
        has_guard = true;
        continue;
      }
      if (!FollowLineMarker(line, next_name, next)) {
        Set(next_name, number, std::string(line));
      } else if (std::ranges::count(open, next_name, &Open::name) == 0) {
        const std::string header = std::filesystem::path(next_name).filename();
        if (next == 1) Set(open.back().name, number, "#include \"" + header + "\"\n");
        open.push_back({next_name, std::exchange(has_guard, false)});
      }
      for (; open.back().name != next_name; open.pop_back()) Close(open.back());
      number = next;
    }
  }

  // Empty if there is none.
  std::string TextOf(const std::string& name) {
    std::string text;
    for (const std::string& line : files_[KeyOf(name)]) {
      if (!text.empty() && !text.ends_with('\n') && !text.ends_with('\r')) text += '\n';
      text += line.empty() ? "\n" : line;
    }
    return text;
  }

 private:
  struct Open {
    std::string name;
    bool has_guard;
  };

  // Drops what was added after a header's last line.
  void Close(const Open& header) {
    std::vector<std::string>& lines = files_[KeyOf(header.name)];
    if (header.has_guard && !lines.empty() && lines.back() == "#endif\n") lines.pop_back();
    while (!lines.empty() && lines.back() == "\n") lines.pop_back();
  }

  static std::string KeyOf(const std::string& name) {
    return std::filesystem::path(name).lexically_normal();
  }

  void Set(const std::string& name, size_t number, std::string line) {
    // A marker may give any number.
    constexpr size_t kMostLines = size_t{4} << 20;
    if (number == 0 || number > kMostLines) return;
    std::vector<std::string>& lines = files_[KeyOf(name)];
    lines.resize(std::max(lines.size(), number));
    lines[number - 1] = std::move(line);
  }

  std::map<std::string, std::vector<std::string>> files_;
};

bool HasJumpStatement(std::string_view line) {
  for (; !line.empty(); line.remove_prefix(TokenLength(line))) {
    const std::string_view word = line.substr(0, TokenLength(line));
    if (word == "break" || word == "continue" || word == "return" || word == "goto") return true;
  }
  return false;
}

// Leaves only places that their sources have.
void DropEmptyLines(coverage::ProgramMap& map) {
  std::vector<std::vector<std::string_view>> lines;
  lines.reserve(map.sources.size());
  for (const coverage::Source& source : map.sources)
    lines.push_back(coverage::SplitLines(source.text));
  const auto is_lost = [&](const auto& item) {
    return item.place.line > lines[item.place.source].size();
  };
  std::erase_if(map.functions, is_lost);
  for (coverage::Function& function : map.functions) {
    std::erase_if(function.branches, is_lost);
    std::erase_if(function.lines, [&](const coverage::Line& line) {
      return is_lost(line) ||
             (line.only_jumps && !HasJumpStatement(lines[line.place.source][line.place.line - 1]));
    });
  }
}

}  // namespace

coverage::ProgramMap WithSources(coverage::ProgramMap map, const std::vector<Unit>& units) {
  std::vector<TextsByName> texts(units.size());
  for (size_t i = 0; i < units.size(); ++i) {
    for (const Header& header : units[i].headers) texts[i].Add(header.text, header.name);
    if (units[i].language == Language::kOpenClC) texts[i].Add(units[i].text, report::kStringSource);
  }
  const auto path_of = [&units](const coverage::Source& source) -> std::string {
    const std::string& folder = units.at(source.unit).directory;
    return std::filesystem::path(folder.empty() ? WorkingDirectory() : folder) / source.name;
  };
  for (coverage::Source& source : map.sources) {
    if (source.name == coverage::kOwnCodeName) continue;
    source.text = texts.at(source.unit).TextOf(source.name);
    // The compiler has read it itself.
    if (std::error_code error;
        source.text.empty() && std::filesystem::is_regular_file(path_of(source), error))
      source.text = ReadWholeFile(path_of(source));
  }
  DropEmptyLines(map);
  for (uint32_t i = 0; i < map.sources.size(); ++i) {
    coverage::Source& source = map.sources[i];
    for (const std::string& path : {coverage::SourceFile::Current(), path_of(source)}) {
      if (source.path.empty() && !source.text.empty())
        source.path = coverage::RealPathIfSame(path, map, i);
    }
  }
  return map;
}

}  // namespace clrig::internal::engine
