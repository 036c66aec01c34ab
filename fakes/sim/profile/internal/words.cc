#include "fakes/sim/profile/internal/words.h"

#include <algorithm>

namespace clrig::internal::profile {
namespace {

constexpr size_t kLongestQuote = 80;

}  // namespace

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string> Split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(separators), text.size());
    const std::string_view piece = Trim(text.substr(0, end));
    if (!piece.empty()) pieces.emplace_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string Join(std::span<const std::string> words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

std::string Quote(std::string_view text) {
  size_t size = std::min(text.size(), kLongestQuote);
  while (size != 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // Inside UTF-8.
  std::string shown(text.substr(0, size));
  std::ranges::replace_if(shown, IsControl, '?');
  return '"' + shown + (text.size() > kLongestQuote ? "...\"" : "\"");
}

}  // namespace clrig::internal::profile
