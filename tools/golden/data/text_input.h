#ifndef CLRIG_TOOLS_GOLDEN_DATA_TEXT_INPUT_H_
#define CLRIG_TOOLS_GOLDEN_DATA_TEXT_INPUT_H_

#include <iconv.h>

#include <cstddef>
#include <istream>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace clrig::internal::golden {

// The characters of a text file, a block at a time, with "\n" for every kind of line end. UTF-16
// with a byte order mark becomes UTF-8. Throws CaseError if the file is not text.
class TextInput {
 public:
  static constexpr int kEnd = -1;

  // Starts at the beginning of `stream`.
  explicit TextInput(std::istream& stream);

  int Peek() {
    while (position_ == block_.size()) {
      if (!ReadBlock()) return kEnd;
    }
    return static_cast<unsigned char>(block_[position_]);
  }

  int Take() {
    const int c = Peek();
    if (c != kEnd) ++position_;
    if (c == '\n') ++line_;
    return c;
  }

  // The next characters, up to the end of the block or one for which `ends` is true. That must hold
  // for a line end.
  template <typename Predicate>
  std::string_view TakeUntil(const Predicate& ends) {
    const size_t start = position_;
    size_t end = start;
    while (end < block_.size() && !ends(static_cast<unsigned char>(block_[end]))) ++end;
    position_ = end;
    return {block_.data() + start, end - start};
  }

  // The line of the next character, from 1.
  size_t line() const { return line_; }

  // How many characters have been taken.
  size_t offset() const { return block_offset_ + position_; }

 private:
  struct Close {
    void operator()(iconv_t converter) const { iconv_close(converter); }
  };

  bool ReadBlock();
  std::string FromUtf16(const std::string& bytes);

  std::istream& stream_;
  std::unique_ptr<std::remove_pointer_t<iconv_t>, Close> utf16_;
  std::string undecoded_;  // The start of a character that the next block ends.
  std::string block_;
  size_t block_offset_ = 0;
  size_t position_ = 0;
  size_t line_ = 1;
  bool after_return_ = false;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_TEXT_INPUT_H_
