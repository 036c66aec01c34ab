// The lines of a configuration: comments, continuations, sections and keys.

#ifndef CLRIG_TOOLS_GOLDEN_PIGLIT_CONFIG_TEXT_H_
#define CLRIG_TOOLS_GOLDEN_PIGLIT_CONFIG_TEXT_H_

#include <optional>
#include <string>
#include <string_view>

namespace clrig::internal::golden::piglit {

inline constexpr std::string_view kSpaces = " \t\r\n\f\v";

// Turns CRLF and CR into LF.
std::string WithLineFeeds(std::string_view text);

struct ConfigComment {
  std::string_view text;
  int line = 1;
  bool is_closed = false;  // by "!*/"
};

// The first comment that opens with "/*!" and has a [config] or [test] line. Doxygen's open alike.
std::optional<ConfigComment> FindConfigComment(std::string_view source);

struct Entry {
  int line = 0;  // its first
  bool is_section = false;
  std::string name{};
  std::string value{};  // never empty for a key
};

class EntryReader {
 public:
  EntryReader(std::string_view text, int first_line) : rest_(text), line_(first_line - 1) {}

  // None at the end. Throws CaseError for a line of no known form.
  std::optional<Entry> Next();

  // The text up to the next section, as it stands.
  std::string_view TakeSectionBody();

 private:
  std::string_view TakeLine();
  std::string TakeJoinedLines();

  std::string_view rest_;
  int line_;  // the last that was taken
};

// In quotes, and cut short if it is long.
std::string Quoted(std::string_view text);

}  // namespace clrig::internal::golden::piglit

#endif  // CLRIG_TOOLS_GOLDEN_PIGLIT_CONFIG_TEXT_H_
