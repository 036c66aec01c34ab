#include "fakes/engine/llvm/helper/run/work_group.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace clrig::internal::helper {
namespace {

// In place of the first phase, whose number also says that a work-item has ended.
constexpr int32_t kUnstarted = -2;

// A group that has diverged goes on for so many work-items' turns, since the program may count on
// what real devices make of it.
constexpr uint64_t kMostDivergedTurns = uint64_t{1} << 26;

constexpr uint64_t kPatience = 1 << 12;  // in steps

}  // namespace

void WorkGroup::Begin(Row row, uint64_t order) {
  row_ = row;
  order_kind_ = order;
  width_ = scene_.plan->manner.has_steps ? scene_.request->lockstep_width : 1;
  order_ = {};
}

bool WorkGroup::Run(uint64_t position) {
  inspector_.BeginGroup(position);
  const bool goes_by_rows = order_kind_ == kRisingOrder && !scene_.plan->manner.has_steps;
  if (!goes_by_rows) std::ranges::fill(Phases(), kUnstarted);
  for (int32_t phase = kFirstPhase;;) {
    phase = goes_by_rows ? RunRows(phase) : RunItems();
    if (phase == kDiverged && !RunDiverged()) return false;
    if (phase == kDiverged || phase == kFinished) break;
    inspector_.PassStop(StopBefore(phase), false);
  }
  inspector_.EndGroup();
  return true;
}

int32_t WorkGroup::RunRows(int32_t phase) {
  State& state = *scene_.state;
  const auto [width, height, depth, unused] = state.local_size;
  int32_t next = kFinished;
  for (uint64_t z = 0; z < depth; ++z) {
    for (uint64_t y = 0; y < height; ++y) {
      state.local_id[1] = y;
      state.local_id[2] = z;
      state.row_start = (z * height + y) * width;
      const int32_t reached = row_(phase, 0, width);
      next = state.row_start == 0 || reached == next ? reached : kDiverged;
    }
  }
  return next;
}

// Takes each work-item from where it waits to its next barrier.
int32_t WorkGroup::RunItems() {
  const std::span<int32_t> phases = Phases();
  const uint64_t count = (phases.size() - 1) / width_ + 1;
  if (order_.count() != count) order_ = Order(order_kind_, count);
  for (uint64_t position = 0; position < count; ++position) {
    const uint64_t first = order_[position] * width_;
    const uint64_t end = std::min(first + width_, phases.size());
    for (uint64_t i = first; i < end; ++i) {
      if (phases[i] != kFinished) RunAlike(i, i + 1, phases[i]);
    }
    if (scene_.plan->manner.has_steps) RunSteps(first, end);
  }
  return std::ranges::count(phases, phases[0]) == std::ssize(phases) ? phases[0] : kDiverged;
}

// The step that goes first of those at which these wait, if it ranks at least so. Else kFinished.
int32_t WorkGroup::EarliestStep(std::span<const int32_t> phases, uint32_t least_rank) const {
  int32_t earliest = kFinished;
  for (const int32_t phase : phases) {
    if (phase == kFinished || phase == earliest) continue;
    const Stop& stop = StopBefore(phase);
    if (stop.kind == Stop::Kind::kStep && stop.rank >= least_rank &&
        (earliest == kFinished || stop.rank < StopBefore(earliest).rank))
      earliest = phase;
  }
  return earliest;
}

void WorkGroup::RunSteps(uint64_t first, uint64_t end) {
  const std::span<int32_t> phases = Phases();
  const std::span<const int32_t> bundle = phases.subspan(first, end - first);
  uint32_t highest_rank = 0;
  for (uint64_t steps = 1;; ++steps) {
    int32_t earliest = EarliestStep(bundle, 0);
    if (earliest == kFinished) return;
    highest_rank = std::max(highest_rank, StopBefore(earliest).rank);
    // Those in a loop may be waiting for one that has left it.
    if (steps % kPatience == 0 && scene_.plan->manner.may_spin) {
      const int32_t later = EarliestStep(bundle, std::exchange(highest_rank, 0) + 1);
      if (later != kFinished) earliest = later;
    }
    inspector_.races().BeginStep();
    for (uint64_t begin = first, stop = first; begin < end; begin = ++stop) {
      while (stop < end && phases[stop] == earliest) ++stop;
      RunAlike(begin, stop, earliest);
    }
  }
}

// For work-items that all wait at that phase.
void WorkGroup::RunAlike(uint64_t first, uint64_t end, int32_t phase) {
  State& state = *scene_.state;
  const auto [width, height, depth, unused] = state.local_size;
  while (first < end) {
    const uint64_t row = first < width ? 0 : first / width;
    state.local_id[2] = row < height ? 0 : row / height;
    state.local_id[1] = row - state.local_id[2] * height;
    state.row_start = row * width;
    const uint64_t stop = std::min(end, state.row_start + width);
    const int32_t next = row_(phase == kUnstarted ? kFirstPhase : phase, first - state.row_start,
                              stop - state.row_start);
    // The code of a kernel with one phase keeps no such list.
    if (next == kFinished)
      std::fill(state.next_phases + first, state.next_phases + stop, kFinished);
    first = stop;
  }
}

// Work-items go on from whichever barrier they have reached, so none waits for ever.
bool WorkGroup::RunDiverged() {
  const std::span<int32_t> phases = Phases();
  inspector_.group_calls().NoteDivergence(phases, false);
  const std::vector<int32_t> first_phases(phases.begin(), phases.end());
  for (uint64_t turns = 0; turns < kMostDivergedTurns; turns += phases.size()) {
    Stop stop;
    for (const int32_t phase : phases)
      stop.fences |= phase == kFinished ? 0 : StopBefore(phase).fences;
    inspector_.PassStop(stop, true);
    if (RunItems() == kFinished) return true;
  }
  inspector_.group_calls().NoteDivergence(first_phases, true);
  return false;
}

}  // namespace clrig::internal::helper
