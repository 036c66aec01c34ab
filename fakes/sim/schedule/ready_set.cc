#include "fakes/sim/schedule/ready_set.h"

#include <array>
#include <iterator>
#include <utility>

namespace clrig::internal::sim {
namespace {

template <class Pool>
Event* Take(Pool& pool, typename Pool::iterator place) {
  Event* const command = place->second;
  pool.erase(place);
  return command;
}

}  // namespace

ReadySet::ReadySet(const Schedule& schedule)
    : kind_(schedule.kind()), random_state_(schedule.seed()) {
  if (kind_ != Schedule::Kind::kSeeded) return;
  // Seeds differ in temper too, from late to nearly eager. Most are slow, since only commands that
  // pile up can change places.
  constexpr std::array<uint64_t, 6> kTempers = {0, 1, 2, 4, 8, 12};
  hurry_ = kTempers[Random(kTempers.size())];
  polls_to_run_ = 1 + static_cast<unsigned>(Random(8));
}

// SplitMix64: the standard's distributions differ between libraries, and a seed must not.
uint64_t ReadySet::Random(uint64_t bound) {
  uint64_t bits = random_state_ += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return (bits ^ (bits >> 31)) % bound;
}

bool ReadySet::Hurries() { return Random(16) < hurry_; }

Event* ReadySet::TakeRandom(Pool& pool) {
  const uint64_t first = pool.begin()->first;
  return Take(pool, pool.lower_bound(first + Random(pool.rbegin()->first - first + 1)));
}

void ReadySet::Add(Event& command) {
  (command.work->wanted ? wanted_ : unwanted_).emplace(command.sequence, &command);
  if (command.work->rushed) Rush(command);
}

void ReadySet::Promote(const Event& command) {
  if (auto node = unwanted_.extract(command.sequence)) wanted_.insert(std::move(node));
}

Event* ReadySet::TakeForWait() {
  if (kind_ == Schedule::Kind::kEager) return TakeOldest();
  if (wanted_.empty()) return nullptr;
  if (kind_ == Schedule::Kind::kLate) return Take(wanted_, std::prev(wanted_.end()));
  return TakeRandom(!unwanted_.empty() && Hurries() ? unwanted_ : wanted_);
}

Event* ReadySet::TakeUnasked() {
  while (!rushed_.empty()) {
    const uint64_t sequence = rushed_.extract(rushed_.begin()).value();
    for (Pool* const pool : {&wanted_, &unwanted_}) {
      if (const auto place = pool->find(sequence); place != pool->end()) return Take(*pool, place);
    }
  }
  if (kind_ == Schedule::Kind::kEager) return TakeOldest();
  if (kind_ == Schedule::Kind::kLate || unwanted_.empty() || !Hurries()) return nullptr;
  return TakeRandom(unwanted_);
}

Event* ReadySet::TakeOldest(uint64_t through) {
  Pool& pool =
      unwanted_.empty() || (!wanted_.empty() && wanted_.begin()->first < unwanted_.begin()->first)
          ? wanted_
          : unwanted_;
  return pool.empty() || pool.begin()->first > through ? nullptr : Take(pool, pool.begin());
}

}  // namespace clrig::internal::sim
