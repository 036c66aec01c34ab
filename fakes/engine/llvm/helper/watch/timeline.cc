#include "fakes/engine/llvm/helper/watch/timeline.h"

#include <algorithm>
#include <bit>
#include <iterator>

namespace clrig::internal::helper {
namespace {

constexpr std::array kAllDomains = {Domain::kLocal, Domain::kGlobal, Domain::kImage};

}  // namespace

void Timeline::Begin(uint64_t floor, size_t thread, size_t threads) {
  const State::Table& size = scene_.state->enqueued_local_size;
  index_shift_ = cell::StampShift(scene_.plan->site_bits);
  thread_shift_ = index_shift_ + std::bit_width(size[0] * size[1] * size[2] - 1);
  tick_ = uint64_t{1} << (thread_shift_ + std::bit_width(threads - 1));
  thread_ = thread;
  next_ = {tick_, RoundUp(floor, tick_)};
  is_exhausted_ = false;
  groups_.clear();
  const uint64_t sub_groups = scene_.SubGroupOf(size[0] * size[1] * size[2]) + 1;
  sub_group_epochs_.assign(scene_.plan->manner.has_sub_group_barriers ? sub_groups : 0, {});
  copies_.clear();
  ClockOf(Domain::kGlobal).floor = ClockOf(Domain::kImage).floor = floor;
}

uint64_t Timeline::Tick(Domain domain) {
  uint64_t& next = next_[domain == Domain::kLocal ? 0 : 1];
  const uint64_t now = next + (thread_ << thread_shift_);
  is_exhausted_ |= __builtin_add_overflow(next, tick_, &next);
  return ClockOf(domain).now = now;
}

void Timeline::BeginGroup(uint64_t position) {
  position_ = position;
  loose_ = 0;
  last_wait_ = {};
  const uint64_t local = Tick(Domain::kLocal);
  const uint64_t global = Tick(Domain::kGlobal);
  ClockOf(Domain::kLocal) = {local, local, local, local, local, local};
  for (const Domain domain : {Domain::kGlobal, Domain::kImage})
    ClockOf(domain) = {clock(domain).floor, global, global, global, global, global};
}

void Timeline::EndGroup() {
  copies_.clear();
  const uint64_t start = clock(Domain::kGlobal).group_start & ~(tick_ - 1);
  const uint64_t length = next_[1] - start;
  if (!groups_.empty() && groups_.back().length == length &&
      groups_.back().first_position + groups_.back().count == position_) {
    ++groups_.back().count;
  } else {
    groups_.push_back({start, length, position_, 1});
  }
}

uint64_t Timeline::PositionOf(uint64_t stamp) const {
  const auto after = std::ranges::upper_bound(groups_, stamp, {}, &Groups::start);
  if (after == groups_.begin()) return position_;
  const Groups& run = *std::prev(after);
  const uint64_t later = (stamp - run.start) / run.length;
  // A group in which the launch was given up has not ended.
  return later < run.count ? run.first_position + later : position_;
}

void Timeline::PassBarrier(uint32_t fences) {
  loose_ = ~fences;
  for (const Domain domain : kAllDomains) {
    if ((fences & BitOf(domain)) != 0) ClockOf(domain).epoch_start = Tick(domain);
  }
  RaiseLocalFloor();
}

void Timeline::PassSubGroupBarrier(uint64_t index, uint32_t fences) {
  for (const Domain domain : kAllDomains) {
    if ((fences & BitOf(domain)) != 0)
      sub_group_epochs_[scene_.SubGroupOf(index)][static_cast<size_t>(domain)] = Tick(domain);
  }
}

void Timeline::PassWait() {
  for (const Domain domain : kAllDomains) last_wait_[static_cast<size_t>(domain)] = Tick(domain);
  RaiseLocalFloor();
}

// No other group sees local memory, so what is ordered there is as good as gone.
void Timeline::RaiseLocalFloor() {
  Clock& local = ClockOf(Domain::kLocal);
  local.oldest_copy = copies_.empty() ? local.now : copies_.front().stamps[0];
  local.floor = std::min(local.epoch_start, local.oldest_copy);
}

void Timeline::BeginCopy(uint64_t event, uint32_t site) {
  copies_.push_back({{Tick(Domain::kLocal), Tick(Domain::kGlobal)}, event, site});
  for (const Domain domain : {Domain::kLocal, Domain::kGlobal}) {
    ClockOf(domain).latest_copy = clock(domain).now;
    Tick(domain);
  }
}

bool Timeline::EndCopies(uint64_t event) {
  return std::erase_if(copies_, [&](const Copy& copy) { return copy.event == event; }) != 0;
}

Relation Timeline::RelationOf(Domain domain, uint64_t stamp, bool was_copy, uint64_t index,
                              bool is_copy) const {
  if (!IsOfGroup(domain, stamp)) return Relation::kOtherGroup;
  const auto which = static_cast<size_t>(domain);
  if (was_copy) {
    if (is_copy && stamp == clock(domain).latest_copy) return Relation::kOwn;
    const auto stamp_of = [&](const Copy& copy) { return copy.stamps[which]; };
    return std::ranges::binary_search(copies_, stamp, {}, stamp_of) ? Relation::kSameGroup
                                                                    : Relation::kOrdered;
  }
  if (stamp < clock(domain).epoch_start) return Relation::kOrdered;
  // Any work-item may make a part of a copy.
  if (is_copy ? scene_.ItemsInGroup() == 1 : IndexIn(stamp) == index) return Relation::kOwn;
  if (stamp < SubGroupEpoch(domain, index) &&
      (is_copy ? scene_.ItemsInGroup() <= scene_.SubGroupSize() : IsOfSubGroup(stamp, index)))
    return Relation::kOwn;
  const bool has_wait = scene_.plan->manner.has_copies && stamp < last_wait_[which];
  return has_wait ? Relation::kAcrossWait : Relation::kSameGroup;
}

}  // namespace clrig::internal::helper
