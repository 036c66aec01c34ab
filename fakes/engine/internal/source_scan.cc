#include "fakes/engine/internal/source_scan.h"

#include <algorithm>

#include "clrig/fakes/base/words.h"

namespace clrig::internal::engine {
namespace {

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
      }
      ++parentheses_;
    }
    if (token == ")") --parentheses_;
    if (token == "{") ++braces_;
    if (token == "}") --braces_;
    if (token == "{" || token == ";") in_signature_ = false;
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
};

}  // namespace

void ScanSource(std::string_view source, SourceNames& names) {
  Scanner scanner(names);
  while (!source.empty()) {
    const size_t length = TokenLength(source);
    scanner.Take(source.substr(0, length));
    source.remove_prefix(length);
  }
}

}  // namespace clrig::internal::engine
