#include "fakes/engine/llvm/helper/run/work_group.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "fakes/engine/llvm/helper/run/collectives.h"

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
  const Plan::Manner& manner = scene_.plan->manner;
  has_ranks_ = manner.has_steps || manner.has_sub_group_stops;
  width_ = std::max<uint64_t>(manner.has_steps ? scene_.request->lockstep_width : 1,
                              manner.has_sub_group_stops ? scene_.SubGroupSize() : 1);
  order_ = {};
}

bool WorkGroup::Run(uint64_t position) {
  inspector_.BeginGroup(position);
  has_overtaken_ = false;
  const bool goes_by_rows = order_kind_ == kRisingOrder && !has_ranks_;
  if (!goes_by_rows) std::ranges::fill(Phases(), kUnstarted);
  for (int32_t phase = kFirstPhase;;) {
    phase = goes_by_rows ? RunRows(phase) : RunItems();
    if (phase == kDiverged && !RunDiverged()) return false;
    if (phase == kDiverged || phase == kFinished) break;
    inspector_.PassStop(StopBefore(phase), false);
    if (StopBefore(phase).kind == Stop::Kind::kCollective)
      Exchange(scene_, inspector_, 0, Phases().size(), phase);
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
  for (bool is_first_turn = true, are_done = false; !are_done; is_first_turn = false) {
    are_done = true;
    for (uint64_t position = 0; position < count; ++position) {
      const uint64_t first = order_[position] * width_;
      const uint64_t end = std::min(first + width_, phases.size());
      if (is_first_turn) Resume(first, end);
      if (has_ranks_) are_done &= RunSteps(first, end);
    }
  }
  return std::ranges::count(phases, phases[0]) == std::ssize(phases) ? phases[0] : kDiverged;
}

void WorkGroup::Resume(uint64_t first, uint64_t end) {
  const std::span<int32_t> phases = Phases();
  for (uint64_t begin = first, stop = first; begin < end; begin = stop) {
    while (stop < end && phases[stop] == phases[begin]) ++stop;
    if (phases[begin] != kFinished) RunAlike(begin, stop, phases[begin]);
  }
}

// The step that goes first of those at which these wait, if it ranks at least so. Else kFinished.
int32_t WorkGroup::EarliestStep(std::span<const int32_t> phases, uint32_t least_rank) const {
  int32_t earliest = kFinished;
  for (const int32_t phase : phases) {
    if (phase == kFinished || phase == earliest) continue;
    const Stop& stop = StopBefore(phase);
    if (stop.IsRanked() && stop.rank >= least_rank &&
        (earliest == kFinished || stop.rank < StopBefore(earliest).rank))
      earliest = phase;
  }
  return earliest;
}

// Returns false if they give way to other sub-groups, for which they may be waiting.
bool WorkGroup::RunSteps(uint64_t first, uint64_t end) {
  const std::span<const int32_t> bundle = Phases().subspan(first, end - first);
  const Plan::Manner& manner = scene_.plan->manner;
  uint32_t highest_rank = 0;
  for (uint64_t steps = 1;; ++steps) {
    int32_t earliest = EarliestStep(bundle, 0);
    if (earliest == kFinished) return true;
    // One that was left behind in a loop must catch up before its sub-group's next collective.
    if (has_overtaken_ && StopBefore(earliest).kind == Stop::Kind::kSubGroup) {
      const int32_t behind = EarliestStep(bundle, StopBefore(earliest).rank + 1);
      if (behind != kFinished && StopBefore(behind).kind < Stop::Kind::kSubGroup) earliest = behind;
    }
    highest_rank = std::max(highest_rank, StopBefore(earliest).rank);
    if (steps % kPatience != 0 || !manner.may_spin) {
      MakeStep(first, end, earliest);
      continue;
    }
    // Those in a loop may be waiting for one that has left it, unless that waits for them.
    const int32_t later = EarliestStep(bundle, std::exchange(highest_rank, 0) + 1);
    const bool may_go = later != kFinished && StopBefore(later).kind < Stop::Kind::kSubGroup;
    has_overtaken_ |= may_go;
    MakeStep(first, end, may_go ? later : earliest);
    if (manner.has_sub_group_stops) return false;
  }
}

// For those of a bundle that wait at the phase.
void WorkGroup::MakeStep(uint64_t first, uint64_t end, int32_t phase) {
  const std::span<int32_t> phases = Phases();
  if (StopBefore(phase).kind >= Stop::Kind::kSubGroup) {
    for (uint64_t begin = first; begin < end; begin += scene_.SubGroupSize())
      Exchange(scene_, inspector_, begin, std::min(begin + scene_.SubGroupSize(), end), phase);
  }
  inspector_.races().BeginStep();
  for (uint64_t begin = first, stop = first; begin < end; begin = ++stop) {
    while (stop < end && phases[stop] == phase) ++stop;
    RunAlike(begin, stop, phase);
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
    std::set<int32_t> collectives;
    for (const int32_t phase : phases) {
      if (phase == kFinished) continue;
      stop.fences |= StopBefore(phase).fences;
      if (StopBefore(phase).kind == Stop::Kind::kCollective && collectives.insert(phase).second)
        Exchange(scene_, inspector_, 0, phases.size(), phase);
    }
    inspector_.PassStop(stop, true);
    if (RunItems() == kFinished) return true;
  }
  inspector_.group_calls().NoteDivergence(first_phases, true);
  return false;
}

}  // namespace clrig::internal::helper
