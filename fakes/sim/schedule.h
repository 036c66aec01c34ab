// When a Simulator runs the commands that it may run, and its other choices among what is legal.
//
//   clrig::Simulator simulator({.schedule = clrig::Schedule::Seeded(7)});
//   clrig::Simulator repeat({.schedule = *clrig::Schedule::Parse("eager,late-reads:3")});

#ifndef CLRIG_FAKES_SIM_SCHEDULE_H_
#define CLRIG_FAKES_SIM_SCHEDULE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/sim/internal/amendment.h"

namespace clrig {

// Every schedule is legal, so a correct host gets the same results from all of them.
class Schedule {
 public:
  enum class Kind { kEager, kLate, kSeeded };

  // Late.
  Schedule() = default;

  // Each command runs as soon as it may, the oldest first.
  static Schedule Eager() { return {Kind::kEager, 0}; }

  // A command runs only when something waits for it, the newest first.
  static Schedule Late() { return {}; }

  // The seed picks the moments and the order, also that of work-items. It picks the same ones on
  // every machine.
  static Schedule Seeded(uint64_t seed) { return {Kind::kSeeded, seed}; }

  // Reads what ToString writes: "eager", "late", or a seed in decimal, and then any amendments,
  // each after a comma. docs/explore.md lists them.
  static std::optional<Schedule> Parse(std::string_view text);
  std::string ToString() const;

  Kind kind() const { return kind_; }
  uint64_t seed() const { return seed_; }

  friend bool operator==(const Schedule&, const Schedule&) = default;

 private:
  // For clrig's own use. An amendment of nothing is left out.
  friend Schedule Amended(Schedule schedule, internal::sim::Amendment amendment);
  friend bool Says(const Schedule& schedule, internal::sim::Amendment::Kind kind, uint64_t number);
  friend const std::vector<internal::sim::Amendment>& AmendmentsOf(const Schedule& schedule) {
    return schedule.amendments_;
  }

  Schedule(Kind kind, uint64_t seed) : kind_(kind), seed_(seed) {}

  Kind kind_ = Kind::kLate;
  uint64_t seed_ = 0;
  std::vector<internal::sim::Amendment> amendments_;
};

}  // namespace clrig

#endif  // CLRIG_FAKES_SIM_SCHEDULE_H_
