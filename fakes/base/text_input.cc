#include "clrig/fakes/base/text_input.h"

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "clrig/fakes/base/words.h"

namespace clrig::internal {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

}  // namespace

void TextInput::FollowMark(std::string& bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<intptr_t>(converter) == -1)
      fail_("this system cannot convert UTF-16; save the file as UTF-8");
    utf16_.reset(converter);
  }
  if (bytes.starts_with(kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
}

bool TextInput::ReadBlock() {
  constexpr size_t kReadBytes = 16384;
  constexpr char kDosEndOfFile = '\x1A';
  std::string bytes(kReadBytes, '\0');
  stream_.read(bytes.data(), std::ssize(bytes));
  if (stream_.fail() && !stream_.eof()) fail_(std::generic_category().message(errno));
  bytes.resize(static_cast<size_t>(stream_.gcount()));
  if (bytes.empty()) {
    // Editors that know nothing of UTF-16 add a last newline of one byte.
    if (!undecoded_.empty() && undecoded_ != "\n")
      fail_("the file is cut short inside a UTF-16 character");
    return false;
  }
  if (!std::exchange(has_begun_, true)) FollowMark(bytes);
  if (utf16_) bytes = FromUtf16(bytes);
  if (bytes.ends_with(kDosEndOfFile) && stream_.peek() == EOF) bytes.pop_back();

  if (bytes.find('\0') != std::string::npos)
    fail_("the file is binary, or UTF-16 with no byte order mark; save it as UTF-8");
  if (after_return_ || bytes.find('\r') != std::string::npos) {
    size_t kept = 0;
    for (const char c : bytes) {
      if (c != '\n' || !after_return_) bytes[kept++] = c == '\r' ? '\n' : c;
      after_return_ = c == '\r';
    }
    bytes.resize(kept);
  }
  block_offset_ += block_.size();
  block_ = std::move(bytes);
  position_ = 0;
  return true;
}

std::string TextInput::FromUtf16(const std::string& bytes) {
  undecoded_ += bytes;
  std::string text(2 * undecoded_.size(), '\0');
  char* in = undecoded_.data();
  char* out = text.data();
  size_t in_left = undecoded_.size();
  size_t out_left = text.size();
  if (iconv(utf16_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX && errno != EINVAL)
    fail_("the file is not valid UTF-16; save it as UTF-8");
  undecoded_.erase(0, undecoded_.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

std::string TextInput::TakeAll(size_t most_mebibytes) {
  std::string text;
  while (Peek() != kEnd) {
    text.append(block_, std::exchange(position_, block_.size()));
    if (text.size() > most_mebibytes << 20U)
      fail_("the file is over the limit of " + std::to_string(most_mebibytes) + " MiB");
  }
  return text;
}

std::string ReadSettingsFile(const std::string& path) {
  try {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::invalid_argument(std::generic_category().message(errno));
    const std::string text =
        TextInput(file, Throw<std::invalid_argument>).TakeAll(kMostSettingsMebibytes);
    // Joined files have marks within, and web pages keep columns with no-break spaces.
    return Replaced(Replaced(text, kUtf8Mark, ""), "\xC2\xA0", " ");
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(path + ": " + error.what());
  }
}

}  // namespace clrig::internal
