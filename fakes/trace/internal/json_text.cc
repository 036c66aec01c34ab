#include "fakes/trace/internal/json_text.h"

#include <nlohmann/json.hpp>

#include "clrig/fakes/base/printable.h"

namespace clrig::internal::trace::json {

std::string String(std::string_view text) { return nlohmann::json(Printable(text)).dump(); }

std::string Object(std::initializer_list<std::pair<std::string_view, std::string>> members) {
  std::string text = "{";
  for (const auto& [name, value] : members) {
    if (!value.empty())
      text.append(text.size() > 1 ? ",\"" : "\"").append(name).append("\":") += value;
  }
  return text += '}';
}

}  // namespace clrig::internal::trace::json
