#include "clrig/fakes/report/sarif.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string_view>
#include <utility>

#include <nlohmann/json.hpp>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/dependencies.h"
#include "clrig/fakes/report/identity.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/text.h"
#include "fakes/report/internal/locations.h"
#include "fakes/report/internal/rule_summaries.h"
#include "fakes/report/internal/source_files.h"

namespace clrig::internal::report {
namespace {

using Sarif = nlohmann::ordered_json;

constexpr const char* kRootId = "%SRCROOT%";

// Braces mark placeholders. Brackets are plain unless they could make a link, as "f[i](1)" would.
Sarif Message(std::string_view plain) {
  std::string text = Replaced(Replaced(PrintableLines(plain), "{", "{{"), "}", "}}");
  if (text.find("](") != std::string::npos)
    text = Replaced(Replaced(Replaced(text, "\\", "\\\\"), "[", "\\["), "]", "\\]");
  return {{"text", text}};
}

std::string UriOf(const std::filesystem::path& path) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const char c : path.native()) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 && (IsWordCharacter(c) || c == '/' || c == '.' || c == '-' || c == '~')) {
      uri += c;
    } else {
      uri += {'%', kHex[byte / 16], kHex[byte % 16]};
    }
  }
  return uri;
}

Sarif Physical(const std::filesystem::path& path, int line) {
  Sarif physical = {{"artifactLocation", {{"uri", UriOf(path)}}}};
  if (path.is_relative()) physical["artifactLocation"]["uriBaseId"] = kRootId;
  if (line > 0) physical["region"] = {{"startLine", line}};
  return physical;
}

Sarif FromLocation(const Location& location) {
  const Finding::Frame& frame = location.frame;
  Sarif sarif = {
      {"message", Message(location.path.empty() ? location.role + " (at " + PlaceOf(frame) + ')'
                                                : location.role)}};
  if (!location.path.empty()) sarif["physicalLocation"] = Physical(location.path, frame.line);
  if (!frame.function.empty()) {
    sarif["logicalLocations"] =
        Sarif::array({{{"fullyQualifiedName", frame.function}, {"kind", "function"}}});
  }
  return sarif;
}

// GitHub refuses a whole file if one result has no file. So that is the program, or the project.
Sarif PrimaryOf(const std::vector<Location>& locations, const Project& project) {
  Sarif primary = locations.empty() ? Sarif::object() : FromLocation(locations.front());
  if (primary.contains("physicalLocation")) return primary;
  const std::filesystem::path module =
      project.PathOf({.file = locations.empty() ? "" : locations.front().frame.module});
  primary["physicalLocation"] = Physical(module.empty() ? "." : module, 0);
  return primary;
}

std::string ParagraphsOf(const Finding& finding) {
  std::string text = finding.message;
  for (const Finding::Object& object : finding.objects) text += '\n' + NameOf(object);
  for (const Finding::Site& site : finding.sites)
    text += '\n' + site.role + ' ' + std::string(BaseName(PlaceOf(FrameOf(site)))) + ": " +
            ExcerptOf(site);
  if (!finding.tests.empty()) text += "\ntests: " + Join(finding.tests, ", ");
  if (!finding.devices.empty()) text += "\ndevices: " + Join(finding.devices, ", ");
  if (!finding.fix.empty()) text += "\nfix: " + finding.fix;
  if (!finding.repeat.empty()) text += "\nrepeat: " + finding.repeat;
  return text;
}

// A folded finding has the stack of whichever repeat came first, and how much of that is shown
// changes with a function's size. So only the user's innermost line counts.
std::string FingerprintOf(Finding finding) {
  for (Finding::Call& call : finding.calls) {
    const auto own = std::ranges::find_if_not(call.stack, IsDependency);
    if (own != call.stack.end()) call.stack.erase(own + 1, call.stack.end());
  }
  return IdentityOf(finding).ToString();
}

Sarif RuleOf(const Finding& finding) {
  const std::string summary(SummaryOfRule(finding.rule));
  return {{"id", finding.rule},
          {"shortDescription", Message(summary)},
          {"fullDescription", Message(summary)},
          {"help", Message(summary + " Each result says how to fix it. In clrig's manual, " +
                           "docs/rules.md#" + finding.rule + " shows wrong and right code, and " +
                           "docs/findings.md#suppressions how to silence it.")},
          {"properties", {{"tags", Sarif::array({"opencl", finding.kind})}}}};
}

Sarif ResultOf(const Finding& finding, size_t rule, const std::string& fingerprint,
               const Project& project) {
  const std::vector<Location> locations = LocationsOf(finding, project);
  const Sarif primary = PrimaryOf(locations, project);
  Sarif related = Sarif::array();
  for (size_t i = 1; i < locations.size(); ++i) {
    related.push_back(FromLocation(locations[i]));
    related.back()["id"] = i;
    // Viewers need a file. The message has the place of one that has none.
    related.back().emplace("physicalLocation", Sarif(primary["physicalLocation"]));
  }
  return {{"ruleId", finding.rule},
          {"ruleIndex", rule},
          {"level", NameOf(finding.severity)},
          {"message", Message(ParagraphsOf(finding))},
          {"locations", Sarif::array({primary})},
          {"relatedLocations", related},
          {"partialFingerprints", {{"clrigFinding/v1", fingerprint}}},
          {"occurrenceCount", std::max<uint64_t>(finding.count, 1)},
          {"properties", {{"tests", finding.tests}, {"devices", finding.devices}}}};
}

}  // namespace

std::string ToSarif(const std::vector<Finding>& findings, size_t suppressed) {
  const Project project(findings);
  Sarif rules = Sarif::array();
  Sarif results = Sarif::array();
  std::map<std::string, size_t> indices;
  std::map<std::string, size_t> alike;
  for (const Finding& finding : findings) {
    const auto [rule, is_new] = indices.try_emplace(finding.rule, rules.size());
    if (is_new) rules.push_back(RuleOf(finding));
    std::string fingerprint = FingerprintOf(finding);
    const size_t number = ++alike[fingerprint];
    fingerprint += ':' + std::to_string(number);
    results.push_back(ResultOf(finding, rule->second, fingerprint, project));
  }
  // IsReport relies on the order of the first keys.
  Sarif run = {{"tool", {{"driver", {{"name", "clrig"}, {"version", CLRIG_VERSION}}}}}};
  run["tool"]["driver"]["rules"] = std::move(rules);
  run["originalUriBaseIds"][kRootId]["uri"] = UriOf(project.root() / "");
  run["results"] = std::move(results);
  run["properties"]["suppressed"] = suppressed;
  Sarif log = {{"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  log["$schema"] =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  return log.dump(2, ' ', /*ensure_ascii=*/true, Sarif::error_handler_t::replace) + '\n';
}

}  // namespace clrig::internal::report
