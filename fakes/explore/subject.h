// What is explored: a program or a test, which can be run again and again.

#ifndef CLRIG_FAKES_EXPLORE_SUBJECT_H_
#define CLRIG_FAKES_EXPLORE_SUBJECT_H_

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/explore/survey.h"
#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/sim/schedule.h"

namespace clrig::internal::explore {

// A long output ends with this, a number and a bracket, in place of its rest.
inline constexpr std::string_view kChecksumLine = "\n(the rest has checksum ";

struct Outcome {
  bool passed = true;

  // "the program exits with 1". Empty if the run was cut short, and so shows nothing.
  std::string ending{};

  // By the name that a user knows: "standard output", "file out.txt".
  std::map<std::string, std::string> outputs{};

  // The checker's, resolved.
  std::vector<Finding> findings{};

  Survey survey{};

  // Zero unless it has ended by itself.
  std::chrono::nanoseconds duration{};
};

class Subject {
 public:
  virtual ~Subject() = default;

  // Whatever it throws ends the search, which keeps what it has found.
  virtual Outcome Run(const Schedule& schedule) = 0;

  // May try the schedules side by side, and leave out those whose outcome is no news.
  virtual std::vector<Schedule> Sift(std::vector<Schedule> schedules,
                                     const std::function<bool(const Outcome&)>& /*is_news*/) {
    return schedules;
  }
};

}  // namespace clrig::internal::explore

#endif  // CLRIG_FAKES_EXPLORE_SUBJECT_H_
