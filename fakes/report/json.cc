#include "clrig/fakes/report/json.h"

#include <nlohmann/json.hpp>

#include "clrig/fakes/report/dependencies.h"
#include "clrig/fakes/report/text.h"

namespace clrig::internal::report {
namespace {

using Json = nlohmann::ordered_json;

// What is unknown is null, so that every object of a sort has the same keys.
Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json OrNull(int line) { return line > 0 ? Json(line) : Json(); }

template <class Item>
Json ArrayOf(const std::vector<Item>& items, Json (*convert)(const Item&)) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

Json FromFrame(const Finding::Frame& frame) {
  return {{"function", OrNull(frame.function)},
          {"file", OrNull(frame.file)},
          {"line", OrNull(frame.line)},
          {"module", OrNull(frame.module)},
          {"address", frame.module.empty() ? Json() : Json(frame.address)}};
}

Json FromCall(const Finding::Call& call) {
  const Finding::Frame place = call.stack.empty() ? Finding::Frame() : call.stack.front();
  return {{"function", OrNull(call.function)}, {"file", OrNull(place.file)},
          {"line", OrNull(place.line)},        {"caller", OrNull(place.function)},
          {"module", OrNull(place.module)},    {"role", call.role},
          {"queue", OrNull(call.queue)},       {"stack", ArrayOf(call.stack, FromFrame)}};
}

Json FromSite(const Finding::Site& site) {
  return {{"kernel", OrNull(site.kernel)},
          {"file", OrNull(site.file)},
          {"line", OrNull(site.line)},
          {"text", OrNull(site.text)},
          {"role", site.role}};
}

Json FromObject(const Finding::Object& object) {
  Json bytes;
  if (object.bytes) bytes = {{"begin", object.bytes->begin}, {"end", object.bytes->end}};
  return {{"name", object.name}, {"bytes", bytes}};
}

Json FromFinding(const Finding& finding) {
  return {{"rule", finding.rule},
          {"kind", finding.kind},
          {"severity", NameOf(finding.severity)},
          {"message", finding.message},
          {"count", finding.count},
          {"objects", ArrayOf(finding.objects, FromObject)},
          {"sites", ArrayOf(finding.sites, FromSite)},
          {"calls", ArrayOf(finding.calls, FromCall)},
          {"fix", OrNull(finding.fix)},
          {"repeat", OrNull(finding.repeat)},
          {"tests", finding.tests},
          {"devices", finding.devices},
          {"dependency", OrNull(MakerOfLeak(finding))}};
}

}  // namespace

std::string ToJson(const std::vector<Finding>& findings, size_t suppressed) {
  const Json report = {
      {"version", 1}, {"findings", ArrayOf(findings, FromFinding)}, {"suppressed", suppressed}};
  return report.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace clrig::internal::report
