// JSON as text, since a tree of hundreds of thousands of slices is slow. Only json_text.cc includes
// the JSON library, which is slow to compile.

#ifndef CLRIG_FAKES_TRACE_INTERNAL_JSON_TEXT_H_
#define CLRIG_FAKES_TRACE_INTERNAL_JSON_TEXT_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace clrig::internal::trace::json {

// Bytes that are not printable UTF-8 read \xNN, as in findings.
std::string String(std::string_view text);

// The values are JSON already. A member with an empty one is left out.
std::string Object(std::initializer_list<std::pair<std::string_view, std::string>> members);

template <class Items, class Convert>
std::string Array(const Items& items, const Convert& convert, std::string_view separator = ",") {
  std::string text = "[";
  for (const auto& item : items) {
    if (text.size() > 1) text += separator;
    text += convert(item);
  }
  return text += ']';
}

}  // namespace clrig::internal::trace::json

#endif  // CLRIG_FAKES_TRACE_INTERNAL_JSON_TEXT_H_
