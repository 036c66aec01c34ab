// The sink for findings that are read in the process that made them.

#ifndef CLRIG_FAKES_REPORT_COLLECTOR_H_
#define CLRIG_FAKES_REPORT_COLLECTOR_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/report/sink.h"

namespace clrig::internal::report {

// Whether a finding is reported once its program has ended.
bool IsDueAtEnd(Due due, bool succeeded);

// Thread-safe.
class Collector final : public Sink {
 public:
  // Sees each finding once it is resolved, and may change it. False leaves it out.
  using Filter = std::function<bool(Finding&)>;

  Collector() = default;
  explicit Collector(Filter filter) : filter_(std::move(filter)) {}

  Ticket Enter(Finding finding, Due due) override;
  void Add(Ticket ticket, int64_t count) override;

  // Those due at once, resolved and folded. Each occurrence is returned once, so a finding comes
  // back only if its count has risen since.
  std::vector<Finding> Take() { return TakeDue(std::nullopt); }

  // The same, and those due at the end.
  std::vector<Finding> Finish(bool succeeded) { return TakeDue(succeeded); }

  // For the next of several runs, which must not inherit what was not due.
  void DropUntaken();

 private:
  struct Entry {
    Finding finding;
    Due due;
    int64_t untaken;
  };

  std::vector<Finding> TakeDue(std::optional<bool> succeeded);

  const Filter filter_;
  Mutex mutex_;
  std::deque<Entry> entries_ CLRIG_GUARDED_BY(mutex_);
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_COLLECTOR_H_
