// clinfo's --json form: {"platforms": [{...}], "devices": [{"online": [{...}]}]}, in step.

#include <algorithm>
#include <sstream>
#include <utility>

#include <nlohmann/json.hpp>

#include "clrig/fakes/base/words.h"
#include "fakes/sim/profile/internal/clinfo.h"
#include "fakes/sim/profile/internal/input.h"

namespace clrig::internal::profile {
namespace {

using Json = nlohmann::json;

// The document may stand below a prompt, which may hold a brace too.
size_t FindDocument(std::string_view text) {
  for (size_t at = text.find('{'); at != std::string_view::npos; at = text.find('{', at + 1)) {
    const std::string_view rest =
        text.substr(std::min(text.find_first_not_of(" \t\n", at + 1), text.size()));
    for (const char* key : {R"("platforms")", R"("devices")", R"("icd_loader")"}) {
      if (rest.starts_with(key)) return at;
    }
  }
  return std::string_view::npos;
}

std::string ScalarText(const Json& value) {
  if (value.is_structured()) return value.type_name();
  return value.is_string() ? value.get<std::string>() : value.dump();
}

// A bit field is {"raw": 3, "config": [NAME, NAME]}.
std::string FieldText(const Json& value) {
  const Json* list = &value;
  if (value.is_object()) {
    for (const Json& member : value) {
      if (member.is_array()) list = &member;
    }
  }
  if (!list->is_array()) return ScalarText(value);
  std::vector<std::string> words;
  for (const Json& element : *list) words.push_back(ScalarText(element));
  return Join(words, " | ");
}

void AddMembers(const Json& object, Fields& fields) {
  if (!object.is_object()) return;
  for (const auto& [key, value] : object.items()) {
    const cl_uint id = FieldOfKey(key);
    if (id == 0 || value.is_null()) continue;
    // One that is longer is refused later, without a copy of it for each device.
    AddField(fields, id, {.text = FieldText(value).substr(0, kLongestLine + 1)});
  }
}

const Json& ArrayMember(const Json& object, const char* key) {
  static const auto* const kNone = new Json(Json::value_t::array);
  const auto member = object.find(key);
  return member != object.end() && member->is_array() ? *member : *kNone;
}

}  // namespace

std::optional<std::vector<Fields>> ReadClinfoJson(const std::string& path, std::string_view text) {
  const size_t start = FindDocument(text);
  if (start == std::string_view::npos) return std::nullopt;
  Json document;
  std::istringstream stream{std::string(text.substr(start))};
  try {
    stream >> document;  // Unlike parse(), it allows a prompt below.
  } catch (const Json::exception&) {
    const size_t end =
        start + static_cast<size_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    const std::string_view read = Trim(text.substr(0, end));
    throw ErrorAt(path, 1 + std::ranges::count(text.substr(0, end - 1), '\n'),
                  "the JSON is broken or cut short after " +
                      Quote(read.substr(read.size() - std::min<size_t>(read.size(), 40))) +
                      "; clinfo's plain output works too");
  }

  const Json& platforms = ArrayMember(document, "platforms");
  const Json& lists = ArrayMember(document, "devices");
  std::vector<Fields> devices;
  for (size_t i = 0; i < lists.size(); ++i) {
    Fields platform;
    if (i < platforms.size()) AddMembers(platforms[i], platform);
    for (const Json& device : ArrayMember(lists[i], "online")) {
      if (devices.size() == kMostDevices) throw ErrorAt(path, 0, kTooManyDevices);
      AddMembers(device, devices.emplace_back(platform));
    }
  }
  return devices;
}

}  // namespace clrig::internal::profile
