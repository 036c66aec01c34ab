#include "fakes/check/state/command.h"

#include <algorithm>
#include <vector>

namespace clrig::internal::check {
namespace {

// What is done needs none, since all that came before it is done too.
bool LacksClock(const Command& command) {
  return !command.clock && command.state != Command::State::kDone;
}

// It leaves out the command's own lane. No prerequisite may lack its clock.
Clock JoinPrerequisites(const Command& command) {
  const Commands& earlier = command.prerequisites;
  const auto is_in_lane = [&command](const CommandPtr& other) {
    return other->stamp.lane == command.stamp.lane;
  };
  const auto extended = std::ranges::find_if(earlier, is_in_lane);
  Clock clock = extended == earlier.end() ? Clock() : (*extended)->clock.value_or(Clock());
  for (const CommandPtr& other : earlier) {
    if (!other->clock || is_in_lane(other) || clock.Covers(other->stamp)) continue;
    clock.Join(*other->clock);
    clock.Add(other->stamp);
  }
  return clock;
}

// Clocks grow wide on out-of-order queues, and a command that shares no bytes with another needs
// none. So they are made on demand. A list stands in for recursion.
const Clock& ClockOf(Command& last) {
  if (last.clock) return *last.clock;
  for (std::vector<Command*> stack = {&last}; !stack.empty();) {
    Command& next = *stack.back();
    if (next.clock) {
      stack.pop_back();
      continue;
    }
    for (const CommandPtr& earlier : next.prerequisites) {
      if (LacksClock(*earlier)) stack.push_back(earlier.get());
    }
    if (stack.back() == &next) next.clock = JoinPrerequisites(next);
  }
  return *last.clock;
}

}  // namespace

bool Access::IsKnowable() const { return IsExact() || command->IsObserved(); }

Past Command::TakePast() { return {stamp, ClockOf(*this)}; }

bool Command::Follows(Stamp other) {
  return other.lane == stamp.lane ? other.time < stamp.time : ClockOf(*this).Covers(other);
}

}  // namespace clrig::internal::check
