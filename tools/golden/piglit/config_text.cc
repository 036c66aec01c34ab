#include "clrig/tools/golden/piglit/config_text.h"

#include <algorithm>

#include "clrig/fakes/base/words.h"
#include "clrig/tools/golden/data/case_error.h"

namespace clrig::internal::golden::piglit {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string_view CutLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view WithoutComment(std::string_view line) { return line.substr(0, line.find('#')); }

std::optional<std::string_view> SectionName(std::string_view line) {
  line = Trim(WithoutComment(line));
  if (!line.starts_with('[') || !line.ends_with(']')) return std::nullopt;
  return Trim(line.substr(1, line.size() - 2));
}

bool HasConfigSection(std::string_view text) {
  while (!text.empty()) {
    const std::optional<std::string_view> name = SectionName(CutLine(text));
    if (name == "config" || name == "test") return true;
  }
  return false;
}

}  // namespace

std::string WithLineFeeds(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  char previous = 0;
  for (const char c : text) {
    if (c != '\n' || previous != '\r') result += c == '\r' ? '\n' : c;
    previous = c;
  }
  return result;
}

std::optional<ConfigComment> FindConfigComment(std::string_view source) {
  constexpr std::string_view kOpening = "/*!";
  for (size_t start = source.find(kOpening); start != kNone;) {
    start += kOpening.size();
    const size_t end = source.find("*/", start);
    std::string_view text = source.substr(start, end - start);
    const bool is_closed = end != kNone && text.ends_with('!');
    if (is_closed) text.remove_suffix(1);
    if (HasConfigSection(text)) {
      const auto lines_before = std::ranges::count(source.substr(0, start), '\n');
      return ConfigComment{text, static_cast<int>(lines_before) + 1, is_closed};
    }
    start = source.find(kOpening, end);
  }
  return std::nullopt;
}

std::string_view EntryReader::TakeLine() {
  ++line_;
  return CutLine(rest_);
}

std::string EntryReader::TakeJoinedLines() {
  std::string joined;
  while (true) {
    const std::string_view line = WithoutComment(TakeLine());
    if (!Trim(line).ends_with('\\')) return joined.append(line);
    joined.append(line.substr(0, line.rfind('\\')));
  }
}

std::optional<Entry> EntryReader::Next() {
  while (!rest_.empty()) {
    const int line = line_ + 1;
    const std::string joined = TakeJoinedLines();
    const std::string_view text = Trim(joined);
    if (text.empty()) continue;
    if (const std::optional<std::string_view> section = SectionName(text))
      return Entry{.line = line, .is_section = true, .name = std::string(*section)};

    const size_t colon = text.find(':');
    if (colon == kNone) {
      throw CaseError(Quoted(text) + " is neither a [section] nor a key, a colon and a value; " +
                          "a value goes on to the next line after a backslash",
                      line);
    }
    Entry entry{.line = line,
                .name = std::string(Trim(text.substr(0, colon))),
                .value = std::string(Trim(text.substr(colon + 1)))};
    if (entry.value.empty()) throw CaseError(Quoted(entry.name) + " has no value", line);
    return entry;
  }
  return std::nullopt;
}

std::string_view EntryReader::TakeSectionBody() {
  const std::string_view body = rest_;
  // Any other line in brackets is the program's own, such as an index on a line by itself.
  for (std::string_view ahead = rest_; !ahead.empty(); TakeLine()) {
    const std::optional<std::string_view> name = SectionName(CutLine(ahead));
    if (name == "config" || name == "test" || name == "program source" || name == "program binary")
      break;
  }
  return body.substr(0, body.size() - rest_.size());
}

std::string Quoted(std::string_view text) {
  constexpr size_t kMaxShown = 60;
  return '"' + Shortened(text, kMaxShown) + '"';
}

}  // namespace clrig::internal::golden::piglit
