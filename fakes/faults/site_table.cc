#include "clrig/fakes/faults/site_table.h"

#include <algorithm>

#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/text.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::faults {
namespace {

void Increment(SiteTable::Counts& counts, Verdict verdict) {
  ++(verdict == Verdict::kHandled     ? counts.handled
     : verdict == Verdict::kTolerated ? counts.tolerated
                                      : counts.failed);
}

std::string Cell(uint64_t count, std::string_view heading) {
  const std::string text = count == 0 ? "." : std::to_string(count);
  return std::string(2 + heading.size() - std::min(heading.size(), text.size()), ' ') + text;
}

}  // namespace

void SiteTable::Add(const Finding::Call& call, Verdict verdict) {
  const auto [entry, is_new] =
      indices_.try_emplace(report::FoldingKey({.calls = {call}}), rows_.size());
  if (is_new) rows_.push_back({call});
  Increment(rows_[entry->second].counts, verdict);
  Increment(total_, verdict);
}

std::string SiteTable::Format() const {
  if (rows_.empty()) return "";
  size_t width = 0;
  for (const Row& row : rows_) width = std::max(width, row.call.function.size());
  const auto padded = [width](std::string function) {
    function.resize(std::max(width, function.size()), ' ');
    return "  " + function + "  ";
  };
  std::string text = "  handled  tolerated  failed" + padded("call") + "place\n";
  for (const auto& [call, counts] : rows_) {
    const std::string places = report::PlacesOf(call);
    text += Cell(counts.handled, "handled") + Cell(counts.tolerated, "tolerated") +
            Cell(counts.failed, "failed") + padded(call.function) +
            (places.empty() ? "unknown" : places) + '\n';
  }
  return text;
}

std::string SiteTable::Summary() const {
  return Count(rows_.size(), "call site") + ", " + Count(total_.Runs(), "fault") + ": " +
         std::to_string(total_.handled) + " handled, " + std::to_string(total_.tolerated) +
         " tolerated, " + std::to_string(total_.failed) + " failed";
}

}  // namespace clrig::internal::faults
