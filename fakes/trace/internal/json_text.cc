#include "fakes/trace/internal/json_text.h"

#include "clrig/fakes/report/text.h"

namespace clrig::internal::trace::json {

std::string String(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : Printable(text)) {
    if (letter == '\n') {
      quoted += "\\n";
    } else if (letter == '<') {
      quoted += "\\u003c";
    } else {
      if (letter == '"' || letter == '\\') quoted += '\\';
      quoted += letter;
    }
  }
  return quoted += '"';
}

std::string Object(std::initializer_list<std::pair<std::string_view, std::string>> members) {
  std::string text = "{";
  for (const auto& [name, value] : members) {
    if (!value.empty())
      text.append(text.size() > 1 ? ",\"" : "\"").append(name).append("\":") += value;
  }
  return text += '}';
}

}  // namespace clrig::internal::trace::json
