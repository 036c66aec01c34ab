#include "clrig/tools/golden/data/text_input.h"

#include <cerrno>
#include <cstdint>
#include <string_view>
#include <utility>

#include "clrig/tools/golden/data/case_error.h"

namespace clrig::internal::golden {
namespace {

constexpr size_t kReadBytes = 16384;
constexpr char kDosEndOfFile = '\x1A';

std::string ReadUpTo(std::istream& stream, size_t count) {
  std::string bytes(count, '\0');
  stream.read(bytes.data(), std::ssize(bytes));
  if (stream.bad()) throw CaseError("the file could not be read to its end");
  bytes.resize(static_cast<size_t>(stream.gcount()));
  return bytes;
}

void Seek(std::istream& stream, std::streamoff offset) {
  stream.clear();
  stream.seekg(offset);
}

}  // namespace

TextInput::TextInput(std::istream& stream) : stream_(stream) {
  Seek(stream_, 0);
  const std::string start = ReadUpTo(stream_, 4);
  if (start == "PK\x03\x04" || start == "\xD0\xCF\x11\xE0") {
    throw CaseError("this is a workbook or an archive; save one sheet as CSV");
  }
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<intptr_t>(converter) == -1) {
      throw CaseError("this system cannot convert UTF-16; save the file as UTF-8");
    }
    utf16_.reset(converter);
  }
  Seek(stream_, start.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

bool TextInput::ReadBlock() {
  std::string bytes = ReadUpTo(stream_, kReadBytes);
  if (bytes.empty()) {
    // Editors that know nothing of UTF-16 add a last newline of one byte.
    if (undecoded_.empty() || undecoded_ == "\n") return false;
    throw CaseError("the file is cut short inside a UTF-16 character");
  }
  if (utf16_) bytes = FromUtf16(bytes);
  if (stream_.eof() && bytes.ends_with(kDosEndOfFile)) bytes.pop_back();

  if (bytes.find('\0') != std::string::npos)
    throw CaseError("the file is binary, or UTF-16 with no byte order mark; save it as UTF-8");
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
  if (iconv(utf16_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX && errno != EINVAL) {
    throw CaseError("the file is not valid UTF-16; save it as UTF-8");
  }
  undecoded_.erase(0, undecoded_.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace clrig::internal::golden
