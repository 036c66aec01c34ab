#include "fakes/report/internal/locations.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/dependencies.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/text.h"

namespace clrig::internal::report {
namespace {

std::string RoleOf(const Finding::Site& site) {
  const std::string role(Trim(site.role + ' ' + WorkItemOf(site)));
  return site.text.empty() ? role : role + ": " + ExcerptOf(site);
}

std::string RoleOf(const Finding::Call& call) {
  return call.role + ' ' + (call.function.empty() ? "the host" : call.function) +
         (call.queue.empty() ? "" : " on " + call.queue);
}

}  // namespace

std::vector<Location> LocationsOf(const Finding& finding, const Project& project) {
  std::vector<Location> locations;
  std::vector<std::tuple<bool, bool, bool, bool>> merits;
  const auto add = [&](const Finding::Frame& frame, std::string role, bool is_main) {
    const std::filesystem::path path = project.PathOf(frame);
    const bool is_own = !IsDependency(frame) && frame.file != kStringSource;
    merits.emplace_back(is_own, !path.empty(), path.is_relative(), is_main);
    locations.push_back({frame, path, std::move(role)});
  };
  for (const Finding::Site& site : finding.sites) add(FrameOf(site), RoleOf(site), true);
  const Finding::Frame* const main = MainPlace(finding);
  for (const Finding::Call& call : finding.calls) {
    for (const Finding::Frame& frame : ShownFrames(call)) {
      const bool is_caller = &frame != &call.stack.front();
      add(frame, RoleOf(call) + (is_caller ? ", called from here" : ""), &frame == main);
    }
  }
  if (locations.empty()) return locations;
  const auto best = locations.begin() + (std::ranges::max_element(merits) - merits.begin());
  std::rotate(locations.begin(), best, best + 1);
  return locations;
}

}  // namespace clrig::internal::report
