// Splitting, joining and quoting short texts.

#ifndef CLRIG_FAKES_BASE_WORDS_H_
#define CLRIG_FAKES_BASE_WORDS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clrig::internal {

constexpr bool IsControl(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

std::string_view Trim(std::string_view text);
std::string Lower(std::string_view text);
std::string Replaced(std::string_view text, std::string_view from, std::string_view to);

// At most `most` bytes of `text`, in whole UTF-8 characters, and "..." if there was more.
std::string Shortened(std::string_view text, size_t most);

// The trimmed pieces between any of `separators`, without the empty ones.
std::vector<std::string> Split(std::string_view text, std::string_view separators = " ");
std::string Join(std::span<const std::string> words, std::string_view separator);

// The length of the word, comment, literal or single character that C source begins with.
size_t TokenLength(std::string_view text);
bool IsWordCharacter(char c);

// `text` in quotes, cut short and without control characters, so that it is fit for a message.
std::string Quote(std::string_view text);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_WORDS_H_
