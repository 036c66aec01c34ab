#include "clrig/fakes/sim/profile/internal/words.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace clrig::internal::profile {
namespace {

constexpr size_t kLongestQuote = 80;

size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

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

std::string Nearest(std::string_view word, std::span<const std::string> candidates) {
  const std::string typed = Lower(word.substr(0, kLongestQuote));
  // A word that is part of a name, or holds one, means that name more surely than a lookalike.
  return *std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    const std::string known = Lower(candidate);
    const size_t distance = EditDistance(typed, known);
    const bool close =
        distance <= 2 || known.find(typed) != std::string::npos || typed.ends_with(known);
    return std::pair(!close, distance);
  });
}

}  // namespace clrig::internal::profile
