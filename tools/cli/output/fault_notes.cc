#include "tools/cli/output/fault_notes.h"

#include <string>

#include <fmt/core.h>

#include "clrig/fakes/faults/spec.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/text.h"
#include "clrig/runtime/internal/check.h"
#include "tools/cli/output/reporter.h"

namespace clrig::internal::cli {

void SayFirings(const std::vector<faults::Firings>& firings, bool simulated) {
  for (const auto& [fault, calls, count, first] : firings) {
    if (!first) continue;
    Finding place{.calls = {first->call}};
    report::Resolve(place);
    const std::string places = report::PlacesOf(place.calls.front());
    Say(fmt::format("note: {}{}{}", SpecOf(fault).Describe(first->function, simulated),
                    places.empty() ? "" : ", at " + places,
                    count == 1 ? "" : " (" + Count(count, "call") + " in all)"));
  }
}

}  // namespace clrig::internal::cli
