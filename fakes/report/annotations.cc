#include "clrig/fakes/report/annotations.h"

#include <string_view>

#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/text.h"
#include "fakes/report/internal/locations.h"
#include "fakes/report/internal/source_files.h"

namespace clrig::internal::report {
namespace {

std::string AsData(std::string_view text) {
  return Replaced(Replaced(text, "%", "%25"), "\n", "%0A");
}

std::string AsProperty(std::string_view text) {
  return Replaced(Replaced(AsData(PrintableLines(text)), ":", "%3A"), ",", "%2C");
}

std::string Annotation(const Finding& finding, Severity level, const Project& project) {
  std::string command = std::string("::") + NameOf(level) + ' ';
  const std::vector<Location> locations = LocationsOf(finding, project);
  if (!locations.empty() && !locations.front().path.empty()) {
    const Location& first = locations.front();
    command += "file=" + AsProperty(first.path.string()) + ',';
    if (first.frame.line > 0) command += "line=" + std::to_string(first.frame.line) + ',';
  }
  return command + "title=" + AsProperty("clrig " + finding.rule) +
         "::" + AsData(Trim(Layout(finding))) + '\n';
}

}  // namespace

std::string Annotations(const std::vector<Finding>& findings,
                        const std::function<bool(const Finding&)>& fails) {
  if (!IsUnderGitHubActions() || findings.empty()) return "";
  const Project project(findings);
  Quota quota;
  // A command must begin its line, which the program may have left unfinished.
  std::string text = "\n";
  for (const Finding& finding : findings) {
    const Severity level = fails(finding) ? Severity::kError : Severity::kWarning;
    if (quota.Allows(level)) text += Annotation(finding, level, project);
  }
  return text;
}

}  // namespace clrig::internal::report
