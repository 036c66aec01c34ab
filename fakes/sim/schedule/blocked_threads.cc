// The host's threads that the scheduler has put to sleep. Each has its own signal, since waking all
// of them for each command would take quadratic time.

#include <unistd.h>

#include "fakes/sim/schedule/scheduler.h"

namespace clrig::internal::sim {

void Scheduler::Sleep(const Event& event) {
  std::condition_variable_any signal;
  const auto place = blocked_.emplace(&event, Sleeper{&signal, gettid()});
  if (hung_.empty()) {
    signal.wait(mutex_);
  } else {
    const Clock::time_point deadline = hung_.begin()->first;
    signal.wait_until(mutex_, deadline);
  }
  blocked_.erase(place);
  StopOverdueHangs();
}

void Scheduler::WakeSleepersOf(const Event& event) {
  for (auto [next, last] = blocked_.equal_range(&event); next != last; ++next)
    next->second.signal->notify_one();
}

void Scheduler::HandOver() {
  const bool takes_any = schedule_.kind() == Schedule::Kind::kEager || !newly_watched_.empty() ||
                         streams_.HasUnwantedPartners();
  if (runner_ != std::thread::id() || (takes_any ? ready_.empty() : !ready_.HasWanted())) return;
  for (const auto& [event, sleeper] : blocked_) {
    if (!event->Ended()) return sleeper.signal->notify_one();
  }
}

}  // namespace clrig::internal::sim
