#include "fakes/engine/llvm/helper/run/watchdog.h"

#include <algorithm>
#include <exception>
#include <thread>
#include <utility>

#include "fakes/engine/llvm/helper/faults.h"

namespace clrig::internal::helper {
namespace {

// Checks slow a kernel down, and must not make it fail. So it has so many times the limit for one
// work-group, while work-groups keep ending, and if the checks cost it its vector instructions.
constexpr int kGroupAllowance = 5;
constexpr int kLaunchAllowance = 20;
constexpr int kVectorAllowance = 100;

// On top of those, if `restrict` arguments overlap, since the inspector then sees each access.
constexpr int kRivalAllowance = 20;

}  // namespace

Watchdog::Watchdog(std::chrono::milliseconds time_limit, std::function<uint64_t()> progress)
    : progress_(std::move(progress)) {
  if (time_limit.count() > 0) std::thread(&Watchdog::Watch, this, time_limit).detach();
}

void Watchdog::Begin(Launch launch) {
  const std::lock_guard lock(mutex_);
  launch_ = std::move(launch);
  ++launches_;
}

void Watchdog::End() {
  const std::lock_guard lock(mutex_);
  ++launches_;
}

bool Watchdog::IsOverdue(std::chrono::milliseconds time_limit, std::chrono::milliseconds in_launch,
                         std::chrono::milliseconds in_group) const {
  const auto limit = time_limit * (launch_.has_rivals ? kRivalAllowance : 1);
  if (in_launch < limit) return false;
  if (!launch_.is_checked || in_launch / kVectorAllowance >= limit) return true;
  try {
    return (in_group / kGroupAllowance >= limit || in_launch / kLaunchAllowance >= limit) &&
           !launch_.would_use_vectors();
  } catch (const std::exception&) {
    return true;
  }
}

// Counts ticks and not time, so that a suspended process is not taken for a slow kernel.
void Watchdog::Watch(std::chrono::milliseconds time_limit) {
  const auto tick = std::min(time_limit, std::chrono::milliseconds(100));
  std::chrono::milliseconds in_launch{};
  std::chrono::milliseconds in_group{};
  uint64_t watched = 0;
  uint64_t progress = 0;
  while (true) {
    std::this_thread::sleep_for(tick);
    const std::lock_guard lock(mutex_);
    const bool goes_on = std::exchange(watched, launches_) == launches_ && launches_ % 2 == 1;
    const uint64_t groups = progress_();
    const bool is_stuck = std::exchange(progress, groups) == groups && goes_on;
    in_launch = goes_on ? in_launch + tick : std::chrono::milliseconds();
    in_group = is_stuck ? in_group + tick : std::chrono::milliseconds();
    if (IsOverdue(time_limit, in_launch, in_group)) Die({.cause = Fault::Cause::kTimeLimit});
  }
}

}  // namespace clrig::internal::helper
