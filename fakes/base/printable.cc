#include "clrig/fakes/base/printable.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>

namespace clrig::internal {
namespace {

bool IsHarmless(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) {
    return first <= code && code <= last;
  };
  const bool controls = code < 0x20 || within(0x7f, 0x9f);
  const bool reorders =
      code == 0x61c || within(0x200e, 0x200f) || within(0x2028, 0x202e) || within(0x2066, 0x2069);
  return !controls && !reorders && !within(0xd800, 0xdfff) && code <= 0x10ffff;
}

// The bytes of the character that `text` begins with, or 0 if it must be escaped.
size_t HarmlessPrefix(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastCode = {0, 0, 0x80, 0x800, 0x10000};
  const auto first = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<size_t>(std::countl_one(first));
  if (size == 0) return IsHarmless(first) ? 1 : 0;
  if (size == 1 || size >= kLeastCode.size() || size > text.size()) return 0;
  char32_t code = first & (0x7fU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return 0;
    code = (code << 6U) | (byte & 0x3fU);
  }
  return code >= kLeastCode[size] && IsHarmless(code) ? size : 0;
}

std::string Escape(std::string_view text, std::string_view line_break) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string printable;
  while (!text.empty()) {
    const size_t size = HarmlessPrefix(text);
    const auto byte = static_cast<unsigned char>(text[0]);
    if (size > 0) {
      printable += text.substr(0, size);
    } else if (byte == '\n') {
      printable += line_break;
    } else {
      printable += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return printable;
}

}  // namespace

std::string Printable(std::string_view text) { return Escape(text, "\n    "); }

std::string PrintableLines(std::string_view text) { return Escape(text, "\n"); }

bool IsUnderGitHubActions() {
  const char* const value = std::getenv("GITHUB_ACTIONS");
  return value != nullptr && std::string_view(value) == "true";
}

std::string WithoutCommands(std::string_view text) {
  if (!IsUnderGitHubActions()) return std::string(text);
  std::string inert;
  bool begins_line = true;
  for (const char c : text) {
    if (c == ':' && begins_line) {
      inert += "\\x3a";
    } else if (c == '[' && inert.ends_with("##")) {
      inert += "\\x5b";
    } else {
      inert += c;
    }
    // The runner skips blanks, those of Unicode too.
    const bool is_visible = c > ' ' && c <= '~';
    begins_line = c == '\n' || c == '\r' || (begins_line && !is_visible);
  }
  return inert;
}

void Say(std::string_view text) {
  std::fputs(WithoutCommands("clrig: " + Printable(text) + '\n').c_str(), stderr);
}

}  // namespace clrig::internal
