#include "fakes/engine/internal/source_scan.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace clrig::internal::engine {
namespace {

bool IsWordCharacter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

size_t Past(std::string_view text, std::string_view end, size_t from) {
  const size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

class Scanner {
 public:
  explicit Scanner(SourceNames& names) : names_(names) {}

  void Take(std::string_view token) {
    if (IsWordCharacter(token[0])) {
      TakeWord(token);
    } else if (token == "#" || token == "\n") {
      in_directive_ = token == "#";
    } else if (!in_directive_) {
      TakePunctuation(token);
    }
  }

 private:
  void TakeWord(std::string_view word) {
    if (std::exchange(after_hint_, word == "vec_type_hint") && !in_directive_) hint_ = word;
    if (in_directive_ || (braces_ == 0 && parentheses_ > 0 && !in_signature_)) {
      names_.macro_words.emplace(word);
    } else if (word == "kernel" || word == "__kernel") {
      in_signature_ = true;
      named_ = false;
    } else if (parentheses_ == 0) {
      last_word_ = word;
    }
  }

  void TakePunctuation(std::string_view token) {
    if (token == "(") {
      if (in_signature_ && !named_ && parentheses_ == 0 && seen_void_ &&
          !last_word_.starts_with("__attribute")) {
        named_ = true;
        if (std::ranges::find(names_.kernels, last_word_) == names_.kernels.end())
          names_.kernels.emplace_back(last_word_);
        name_ = last_word_;
      }
      ++parentheses_;
    }
    if (token == ")") --parentheses_;
    if (token == "{") ++braces_;
    if (token == "}") --braces_;
    if (token == "{" || token == ";") {
      if (in_signature_ && named_ && !hint_.empty()) names_.type_hints.emplace(name_, hint_);
      in_signature_ = false;
      hint_ = {};
    }
    seen_void_ = in_signature_ && (seen_void_ || last_word_ == "void");
  }

  SourceNames& names_;
  bool in_directive_ = false;
  bool in_signature_ = false;  // between `kernel` and the body
  bool seen_void_ = false;
  bool named_ = false;
  int braces_ = 0;
  int parentheses_ = 0;
  std::string_view last_word_;
  std::string_view name_;
  bool after_hint_ = false;
  std::string_view hint_;
};

}  // namespace

size_t TokenLength(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return Past(text, "*/", 2);
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) return Past(text, "\n", 0);
  if (IsWordCharacter(text[0]))
    return static_cast<size_t>(std::ranges::find_if_not(text, IsWordCharacter) - text.begin());
  if (text[0] != '"' && text[0] != '\'') return 1;
  size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  // A lone quote, as in `#error don't`, leaves the end of its line alone.
  return end < text.size() && text[end] == text[0] ? end + 1 : std::min(end, text.size());
}

void ScanSource(std::string_view source, SourceNames& names) {
  Scanner scanner(names);
  while (!source.empty()) {
    const size_t length = TokenLength(source);
    scanner.Take(source.substr(0, length));
    source.remove_prefix(length);
  }
}

}  // namespace clrig::internal::engine
