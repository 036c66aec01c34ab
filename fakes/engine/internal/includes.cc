#include "fakes/engine/internal/includes.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <optional>
#include <sstream>

#include "clrig/fakes/base/words.h"

namespace clrig::internal::engine {
namespace {

namespace fs = std::filesystem;

// Conditions are not evaluated, so headers that include each other are repeated many times over.
constexpr size_t kMostBytes = size_t{32} << 20;
constexpr size_t kMostDepth = 64;

struct Included {
  std::string name;
  std::string text;
  bool is_file;
};

bool SkipWord(std::string_view& text, std::string_view word) {
  for (bool more = true; more;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    more = text.starts_with("/*");
    if (more) text.remove_prefix(TokenLength(text));
  }
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

// The length of the line that `text` begins with, whose comments may span several.
size_t LineLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && text[length] != '\n') length += TokenLength(text.substr(length));
  return std::min(length + 1, text.size());
}

// What follows `#name`, if the line is that directive.
std::optional<std::string_view> Directive(std::string_view line, std::string_view name) {
  if (!SkipWord(line, "#") || !SkipWord(line, name)) return std::nullopt;
  SkipWord(line, "");
  return line;
}

// Whether all of the header is skipped when it is included inside itself.
bool IsGuarded(std::string_view text) {
  int depth = 0;
  int outermost = 0;
  bool opens_with_ifndef = false;
  bool has_other_part = false;
  for (; !text.empty(); text.remove_prefix(LineLength(text))) {
    const std::string_view line = text.substr(0, LineLength(text));
    if (Directive(line, "pragma").value_or("").starts_with("once")) return true;
    if (Directive(line, "if") && depth++ == 0) {
      ++outermost;
      opens_with_ifndef = Directive(line, "ifndef") || Directive(line, "if")->starts_with('!');
    }
    if (Directive(line, "endif")) --depth;
    has_other_part |=
        (depth == 1 && Directive(line, "el")) || (depth == 0 && Directive(line, "include"));
  }
  return outermost == 1 && opens_with_ifndef && !has_other_part;
}

class Inliner {
 public:
  Inliner(std::span<const Source> embedded, const std::vector<std::string>& folders,
          std::string& out)
      : embedded_(embedded), folders_(folders), out_(out) {}

  // NOLINTNEXTLINE(misc-no-recursion): at most kMostDepth deep
  void Expand(const Included& header) {
    open_.push_back(header.name);
    std::string_view text = header.text;
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (text.find("__has_include") != std::string_view::npos) LeaveToCompiler(header);
    const size_t start = out_.size();
    bool is_once = false;
    std::string name = header.name;
    int conditions = 0;
    for (size_t number = 1; !text.empty();) {
      const std::string_view line = text.substr(0, LineLength(text));
      text.remove_prefix(line.size());
      number += static_cast<size_t>(std::ranges::count(line, '\n'));
      conditions += (Directive(line, "if") ? 1 : 0) - (Directive(line, "endif") ? 1 : 0);
      if (conditions == 0) FollowLineMarker(line, name, number);
      if (const auto operand = Directive(line, "include"); operand && Include(*operand, header)) {
        out_ += LineMarker(number, name);
        has_markers_ = true;
      } else if (open_.size() > 1 && Directive(line, "pragma").value_or("").starts_with("once")) {
        is_once = true;
        out_ += '\n';
      } else {
        out_ += line;
        // A skipped branch takes the markers in it along.
        if (has_markers_ && line.ends_with('\n') &&
            (Directive(line, "endif") || Directive(line, "el")))
          out_ += LineMarker(number, name);
      }
    }
    open_.pop_back();
    if (open_.empty()) return;
    out_ += "\n\n";
    std::string opening = LineMarker(1, header.name);
    if (is_once) {
      const std::string guard =
          std::string(kOnceGuard) + std::to_string(std::hash<std::string>()(header.text));
      opening = "#ifndef " + guard + "\n#define " + guard + "\n" + opening;
      out_ += "#endif\n";
    }
    out_.insert(start, opening);
  }

  bool is_complete() const { return is_complete_; }
  const std::vector<std::string>& header_folders() const { return header_folders_; }

 private:
  void LeaveToCompiler(const Included& from) {
    is_complete_ = false;
    const std::string folder = fs::path(from.name).parent_path();
    if (from.is_file && !folder.empty() && std::ranges::count(header_folders_, folder) == 0)
      header_folders_.push_back(folder);
  }
  // NOLINTNEXTLINE(misc-no-recursion)
  bool Include(std::string_view operand, const Included& from) {
    const size_t end = operand.find(operand.starts_with('<') ? '>' : '"', 1);
    const bool is_named = end != std::string_view::npos && (operand[0] == '<' || operand[0] == '"');
    const std::optional<Included> header =
        is_named && out_.size() < kMostBytes && open_.size() < kMostDepth
            ? Find(std::string(operand.substr(1, end - 1)), operand[0] == '"' ? &from : nullptr)
            : std::nullopt;
    const bool is_open = header && std::ranges::count(open_, header->name) > 0;
    // Only the preprocessor knows when a header without a guard stops including itself.
    if (!header || (is_open && !IsGuarded(header->text))) {
      LeaveToCompiler(from);
      return false;
    }
    if (!is_open) Expand(*header);
    return true;
  }

  // `from` is null for <name>, which is not looked for beside the including header.
  std::optional<Included> Find(const std::string& name, const Included* from) const {
    if (from != nullptr) {
      const fs::path beside = fs::path(from->name).parent_path() / name;
      if (auto header = from->is_file ? Read(beside) : FindEmbedded(beside)) return header;
    }
    if (auto header = FindEmbedded(name)) return header;
    for (const std::string& folder : folders_) {
      if (auto header = Read(fs::path(folder) / name)) return header;
    }
    return Read(name);
  }

  std::optional<Included> FindEmbedded(const fs::path& name) const {
    for (const Source& source : embedded_) {
      if (fs::path(source.name).lexically_normal() == name.lexically_normal())
        return Included{source.name, source.text, false};
    }
    return std::nullopt;
  }

  static std::optional<Included> Read(const fs::path& path) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return std::nullopt;
    std::ifstream file(path, std::ios::binary);
    if (!file) return std::nullopt;
    // After a symbolic link, ".." does not lead where its spelling suggests.
    fs::path name = path.lexically_normal();
    if (!fs::equivalent(name, path, error))
      name = fs::canonical(path.parent_path(), error) / path.filename();
    return Included{name, {std::istreambuf_iterator<char>(file), {}}, true};
  }

  std::span<const Source> embedded_;
  const std::vector<std::string>& folders_;
  std::string& out_;
  std::vector<std::string> open_;
  std::vector<std::string> header_folders_;
  bool has_markers_ = false;
  bool is_complete_ = true;
};

}  // namespace

bool InlineIncludes(std::span<const Source> sources, std::vector<std::string>& folders,
                    std::string& text) {
  Inliner inliner(sources.subspan(1), folders, text);
  inliner.Expand({report::kStringSource, sources.front().text, false});
  folders.insert(folders.end(), inliner.header_folders().begin(), inliner.header_folders().end());
  return inliner.is_complete();
}

std::string LineMarker(size_t line, const std::string& name) {
  std::string marker = "#line " + std::to_string(line) + " \"";
  for (const char c : name) marker.append(c == '"' || c == '\\' ? "\\" : "") += c;
  return marker + "\"\n";
}

bool FollowLineMarker(std::string_view line, std::string& file, size_t& number) {
  if (!SkipWord(line, "#")) return false;
  SkipWord(line, "line");
  std::istringstream marker{std::string(line)};
  size_t next = 0;
  if (!(marker >> next)) return false;
  number = next;
  if (marker >> std::ws && marker.peek() == '"') marker >> std::quoted(file);
  return true;
}

std::string WorkingDirectory() {
  std::error_code error;
  const fs::path path = fs::current_path(error);
  return error ? "/" : path.string();
}

}  // namespace clrig::internal::engine
