#include "clrig/fakes/base/text_file.h"

#include <iconv.h>

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace clrig::internal {
namespace {

std::invalid_argument Unreadable(const std::string& path, const std::string& cause) {
  return std::invalid_argument(path + ": " + cause);
}

// A device's profile takes about 20 KiB.
constexpr size_t kLargestFile = size_t{4} << 20;

// By reading, not by the file's size, so that a pipe works too.
std::string ReadBytes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  char block[16384];
  while (file) {
    file.read(block, sizeof(block));
    bytes.append(block, static_cast<size_t>(file.gcount()));
    if (bytes.size() > kLargestFile) throw Unreadable(path, "the file is over the limit of 4 MiB");
  }
  if (!file.eof()) throw Unreadable(path, std::generic_category().message(errno));
  return bytes;
}

// Without a byte order mark, the ASCII that all these files begin with shows the order.
const char* Utf16Order(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return "UTF-16BE";
  return nullptr;
}

std::string FromUtf16(const std::string& path, std::string bytes, const char* order) {
  iconv_t converter = iconv_open("UTF-8", order);
  if (converter == reinterpret_cast<iconv_t>(-1)) {
    throw Unreadable(path, "this system cannot convert UTF-16; save the file as UTF-8");
  }
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  // Editors that know nothing of UTF-16 add a last newline of one byte.
  if (in_left > 1) throw Unreadable(path, "the file is not text");
  text.resize(text.size() - out_left);
  return text;
}

std::string Replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

}  // namespace

std::string ReadTextFile(const std::string& path) {
  std::string text = ReadBytes(path);
  if (const char* order = Utf16Order(text)) text = FromUtf16(path, text, order);
  if (text.find('\0') != std::string::npos) throw Unreadable(path, "the file is not text");
  text = Replaced(text, "\xEF\xBB\xBF", "");
  text = Replaced(text, "\xC2\xA0", " ");  // Web pages keep columns with no-break spaces.
  return Replaced(Replaced(text, "\r\n", "\n"), "\r", "\n");
}

}  // namespace clrig::internal
