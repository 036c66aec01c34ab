// From a confirmed difference to a finding, among those that the checker has made.

#ifndef CLRIG_FAKES_EXPLORE_BLAME_H_
#define CLRIG_FAKES_EXPLORE_BLAME_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/explore/comparison.h"
#include "clrig/fakes/explore/subject.h"
#include "clrig/fakes/report/rules.h"

namespace clrig::internal::explore {

struct Trial {
  Schedule schedule;
  const Outcome& outcome;
};

// Two schedules that differ only in what they do with the suspects.
struct Evidence {
  report::Rule rule;
  std::vector<Origin> suspects;  // one, unless the numbers do not repeat from run to run
  Trial reference;
  Trial other;
  Difference difference;
};

// Whether the checker suspects that the host lacks what a kernel left on the device.
bool WarnsOfLostOutput(const Finding& finding);

// The findings of all runs.
class Blame {
 public:
  // `option` comes before a schedule in a finding's `repeat`.
  explicit Blame(std::string option) : option_(std::move(option)) {}

  // Takes the checker's findings. With a schedule, a new one says that this repeats it.
  void Merge(const Outcome& outcome, const Schedule* schedule);
  bool HasNews(const Outcome& outcome) const;

  // Adds a finding, unless the checker has named the cause. Returns false if the difference may be
  // a correct program's.
  bool Report(const Evidence& evidence);

  // Folded. A count is the highest of any run.
  std::vector<Finding> Findings() const;

 private:
  void Add(Finding finding);

  const std::string option_;
  std::vector<Finding> findings_;
  std::map<std::string, size_t> indices_;  // by folding key, whatever the severity
  std::vector<Finding::Call> accused_;
};

}  // namespace clrig::internal::explore

#endif  // CLRIG_FAKES_EXPLORE_BLAME_H_
