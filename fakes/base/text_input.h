// The one reader of text files.

#ifndef CLRIG_FAKES_BASE_TEXT_INPUT_H_
#define CLRIG_FAKES_BASE_TEXT_INPUT_H_

#include <iconv.h>

#include <cstddef>
#include <istream>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace clrig::internal {

template <class Error>
[[noreturn]] void Throw(const std::string& cause) {
  throw Error(cause);
}

// The characters of a text file, a block at a time, with "\n" for every kind of line end. A byte
// order mark decides: UTF-16 becomes UTF-8, and other bytes stay as they are.
class TextInput {
 public:
  static constexpr int kEnd = -1;

  // `stream` is at the file's beginning, and may be a pipe. `fail`, such as Throw<MyError>, gets
  // the cause if the file is not text, and must not return.
  TextInput(std::istream& stream, void (*fail)(const std::string&))
      : stream_(stream), fail_(fail) {}

  // All that is left, which may be `most_mebibytes` long.
  std::string TakeAll(size_t most_mebibytes);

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

  void FollowMark(std::string& bytes);
  bool ReadBlock();
  std::string FromUtf16(const std::string& bytes);

  std::istream& stream_;
  void (*fail_)(const std::string&);
  bool has_begun_ = false;
  std::unique_ptr<std::remove_pointer_t<iconv_t>, Close> utf16_;
  std::string undecoded_;  // The start of a character that the next block ends.
  std::string block_;
  size_t block_offset_ = 0;
  size_t position_ = 0;
  size_t line_ = 1;
  bool after_return_ = false;
};

// A device's profile takes about 20 KiB.
inline constexpr size_t kMostSettingsMebibytes = 4;

// A profile or a list of suppressions, which may have been pasted together. Throws
// std::invalid_argument, which begins with the path.
std::string ReadSettingsFile(const std::string& path);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_TEXT_INPUT_H_
