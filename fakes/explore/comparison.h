// Tells whether two outcomes differ in anything that one schedule would repeat.

#ifndef CLRIG_FAKES_EXPLORE_COMPARISON_H_
#define CLRIG_FAKES_EXPLORE_COMPARISON_H_

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/explore/output_noise.h"
#include "clrig/fakes/explore/subject.h"

namespace clrig::internal::explore {

// A coin that the program tosses passes for a difference in 4 to the power of minus this.
inline constexpr int kRoundsToAccuse = 5;

// Threads that race mostly print in one order, so theirs is no fair coin.
inline constexpr int kRoundsToAccuseOrder = 10;

class Comparison {
 public:
  // The last takes in what looks like a measured time, but has not varied on one schedule.
  enum class Scope { kEnding, kAll, kWithTimes };

  Comparison() = default;
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  // For each run that ends by itself, since it may print how long it took.
  void AllowFor(Seconds run) { longest_run_ = std::max(longest_run_, run); }

  // Takes two outcomes of one schedule. Returns the outputs in which it has seen new noise.
  std::set<std::string> Learn(const Outcome& one, const Outcome& other);

  // The same, but only for times and the order of lines, so the values in `other` may be wrong.
  void LearnOrder(const Outcome& one, const Outcome& other);

  // A difference in nothing but the order of lines, or times, is given last.
  std::optional<Difference> Compare(const Outcome& reference, const Outcome& other,
                                    Scope scope = Scope::kAll) const;

  // Whether all that differs is lines or files that `other` has besides.
  bool OnlyAdds(const Outcome& reference, const Outcome& other, bool any_order) const;

  // Whether no output has varied so far.
  bool IsQuiet() const;

  // A sentence for each output of which a part is ignored.
  std::vector<std::string> Notes() const;

  // A warning for each thing that is not compared at all.
  std::vector<Finding> Unchecked() const;

 private:
  Seconds longest_run_{};
  bool ending_varies_ = false;
  std::map<std::string, OutputNoise> noise_;
  std::set<std::string> sporadic_;  // outputs that only some runs have
};

}  // namespace clrig::internal::explore

#endif  // CLRIG_FAKES_EXPLORE_COMPARISON_H_
