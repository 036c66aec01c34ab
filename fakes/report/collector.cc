#include "clrig/fakes/report/collector.h"

#include <utility>

#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/places.h"

namespace clrig::internal::report {

bool IsDueAtEnd(Due due, bool succeeded) {
  return due != (succeeded ? Due::kAtFailedEnd : Due::kAtCleanEnd);
}

Sink::Ticket Collector::Enter(Finding finding, Due due) {
  const auto count = static_cast<int64_t>(finding.count);
  const Lock lock(mutex_);
  entries_.push_back({std::move(finding), due, count});
  return static_cast<Ticket>(entries_.size() - 1);
}

void Collector::Add(Ticket ticket, int64_t count) {
  const Lock lock(mutex_);
  entries_[ticket].untaken += count;
}

void Collector::DropUntaken() {
  const Lock lock(mutex_);
  for (Entry& entry : entries_) entry.untaken = 0;
}

std::vector<Finding> Collector::TakeDue(std::optional<bool> succeeded) {
  std::vector<Finding> due;
  const auto take = [&due](Entry& entry) {
    if (entry.untaken <= 0) return;
    due.emplace_back(entry.finding).count = static_cast<uint64_t>(std::exchange(entry.untaken, 0));
  };
  {
    const Lock lock(mutex_);
    for (Entry& entry : entries_) {
      if (entry.due == Due::kAtOnce) take(entry);
    }
    for (Entry& entry : entries_) {
      if (succeeded && IsDueAtEnd(entry.due, *succeeded)) take(entry);
    }
  }
  FindingList list;
  for (Finding& finding : due) {
    Resolve(finding);
    if (!filter_ || filter_(finding)) list.Add(std::move(finding));
  }
  return list.findings();
}

}  // namespace clrig::internal::report
