#include "fakes/check/state/order.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace clrig::internal::check {
namespace {

using State = Command::State;

// Past this the graph is thinned out, so that a program that never waits takes flat memory. A
// larger graph falls out of the processor's caches, and makes each call five times dearer.
constexpr size_t kManyPending = size_t{1} << 12;

// Its dependants inherit the prerequisites of a command that is dropped.
constexpr size_t kMostInherited = 16;

bool IsDone(const CommandPtr& command) { return command->state == State::kDone; }

// The latest often covers the rest.
void SortLatestFirst(Commands& commands) {
  std::ranges::sort(commands, std::greater<>(),
                    [](const CommandPtr& command) { return command->stamp.time; });
}

void AddPrerequisite(const CommandPtr& command, const CommandPtr& prerequisite) {
  if (!prerequisite || IsDone(prerequisite)) return;
  command->prerequisites.push_back(prerequisite);
  if (prerequisite->state != State::kGated) return;
  prerequisite->gated_dependants.push_back(command);
  ++command->gates;
}

bool CoversQueue(const Command& command, bool has_wait_list) {
  const bool only_orders =
      command.kind == Command::Kind::kMarker || command.kind == Command::Kind::kBarrier;
  return (command.queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0 ||
         (only_orders && !has_wait_list);
}

void Enqueue(const CommandPtr& command, bool has_wait_list) {
  Queue& queue = *command->queue;
  command->number = ++queue.calls;
  ++queue.pending;
  if (CoversQueue(*command, has_wait_list)) {
    for (const CommandPtr& earlier : queue.frontier) AddPrerequisite(command, earlier);
    queue.frontier.clear();
    queue.pruned_size = 0;
  } else {
    AddPrerequisite(command, queue.barrier);
    if (queue.frontier.size() > 2 * queue.pruned_size) {
      std::erase_if(queue.frontier, IsDone);
      queue.pruned_size = queue.frontier.size();
    }
  }
  queue.frontier.push_back(command);
  if (command->kind == Command::Kind::kBarrier) queue.barrier = command;
}

// Puts their own prerequisites in the place of those that are dropped.
void BypassDropped(Command& command) {
  Commands& earlier = command.prerequisites;
  if (std::ranges::none_of(earlier, &Command::was_dropped)) return;
  for (CommandPtr& other : std::exchange(earlier, {})) {
    if (other->was_dropped) {
      earlier.insert(earlier.end(), other->prerequisites.begin(), other->prerequisites.end());
    } else {
      earlier.push_back(std::move(other));
    }
  }
  std::erase_if(earlier, IsDone);
  SortLatestFirst(earlier);
  std::unordered_set<uint32_t> lanes;
  std::erase_if(earlier, [&lanes](const CommandPtr& other) {
    return other->state != State::kGated && !lanes.insert(other->stamp.lane).second;
  });
}

void Cancel(Command& gate) {
  for (std::vector<Command*> stack = {&gate}; !stack.empty();) {
    Command& next = *stack.back();
    stack.pop_back();
    if (std::exchange(next.cancelled, true)) continue;
    for (const CommandPtr& dependant : next.gated_dependants) stack.push_back(dependant.get());
  }
}

}  // namespace

// The edges go first: they form cycles, and a long chain would be destroyed by recursion.
Order::~Order() {
  issued_.splice(issued_.end(), gated_);
  for (const CommandPtr& command : issued_) {
    command->prerequisites.clear();
    command->gated_dependants.clear();
    command->candidates.clear();
    for (Access& access : command->accesses) access.replaced.clear();
    command->footprint.reset();
    command->user_event.reset();
    if (!command->queue) continue;
    command->queue->frontier.clear();
    command->queue->barrier.reset();
  }
}

void Order::Add(const CommandPtr& command, std::span<const CommandPtr> wait_list) {
  command->place = gated_.insert(gated_.end(), command);
  if (command->kind == Command::Kind::kUserEvent) return;
  Enqueue(command, !wait_list.empty());
  for (const CommandPtr& event : wait_list) {
    AddPrerequisite(command, event);
    command->cancelled |= event->cancelled;
  }
  if (command->gates == 0) Issue(*command);
  if (issued_.size() > std::max(kManyPending, 2 * kept_)) DropSpent();
}

// Whether all that is left of it is its place in the order, which the next in its lane keeps.
bool Order::IsSpent(const Command& command) const {
  const auto is_replaced = [&command](const Access& access) {
    // The end of a sub-buffer tells the host that its last user is complete.
    return !access.place &&
           !(access.memory && access.memory->parent && access.memory->users.IsLatest(command));
  };
  return command.kind == Command::Kind::kOther && command.accepted && command.event.expired() &&
         command.candidates.empty() && lanes_[command.stamp.lane].latest != command.stamp.time &&
         command.prerequisites.size() <= kMostInherited &&
         std::ranges::all_of(command.accesses, is_replaced) && !listener_.IsNeeded(command);
}

void Order::DropSpent() {
  Commands spent;
  const uint64_t recent = time_ - kManyPending / 2;
  for (const CommandPtr& command : issued_) {
    BypassDropped(*command);
    command->was_dropped = command->stamp.time < recent && IsSpent(*command);
    if (command->was_dropped) spent.push_back(command);
  }
  for (const CommandPtr& command : gated_) BypassDropped(*command);
  for (const CommandPtr& command : spent) Retire(*command, /*certain=*/false);
  kept_ = issued_.size();
}

void Order::Withdraw(Command& command) {
  command.cancelled = true;
  Queue& queue = *command.queue;
  // Another thread's command may follow it already. Then it stays, to pass the order on.
  if (queue.frontier.empty() || queue.frontier.back().get() != &command) return;
  const CommandPtr alive = std::move(queue.frontier.back());
  queue.frontier.pop_back();
  const bool was_barrier = queue.barrier == alive;
  if (was_barrier) queue.barrier.reset();
  for (const CommandPtr& earlier : command.prerequisites) {
    if (earlier->queue != command.queue || IsDone(earlier)) continue;
    queue.frontier.push_back(earlier);
    if (was_barrier && earlier->kind == Command::Kind::kBarrier &&
        (!queue.barrier || queue.barrier->number < earlier->number))
      queue.barrier = earlier;
  }
  if (!IsDone(alive)) Retire(command, false);
}

void Order::SetUserEvent(Command& event, bool succeeded) {
  if (event.state != State::kGated) return;
  if (!succeeded) Cancel(event);
  Retire(event, true);
  Release(event);
}

// Issues what waited only for `gate`, and so on. A list stands in for recursion.
void Order::Release(Command& gate) {
  Commands opened;
  const auto open = [&opened](Command& from) {
    for (CommandPtr& dependant : std::exchange(from.gated_dependants, {})) {
      if (--dependant->gates == 0) opened.push_back(std::move(dependant));
    }
  };
  open(gate);
  for (size_t i = 0; i < opened.size();) {
    const CommandPtr next = std::move(opened[i++]);
    if (next->state != State::kGated) continue;
    Issue(*next);
    open(*next);
  }
}

void Order::Issue(Command& command) {
  issued_.splice(issued_.end(), gated_, command.place);
  command.state = State::kPending;
  GiveStamp(command);
  if (!command.cancelled) listener_.Issued(command);
}

void Order::GiveStamp(Command& command) {
  Commands& earlier = command.prerequisites;
  std::erase_if(earlier, IsDone);
  SortLatestFirst(earlier);

  const auto extended = std::ranges::find_if(earlier, [&](const CommandPtr& other) {
    return other->queue == command.queue && lanes_[other->stamp.lane].latest == other->stamp.time;
  });
  command.stamp.time = ++time_;
  if (extended != earlier.end()) {
    command.stamp.lane = (*extended)->stamp.lane;
  } else if (free_lanes_.empty()) {
    command.stamp.lane = static_cast<uint32_t>(lanes_.size());
    lanes_.emplace_back();
  } else {
    command.stamp.lane = free_lanes_.back();
    free_lanes_.pop_back();
  }
  Lane& lane = lanes_[command.stamp.lane];
  lane = {command.stamp.time, lane.pending + 1};
}

void Order::Finish(Commands commands, bool certain) {
  Commands gates;
  while (!commands.empty()) {
    const CommandPtr next = std::move(commands.back());
    commands.pop_back();
    if (IsDone(next) || next->kind == Command::Kind::kUserEvent) continue;
    for (CommandPtr& earlier : next->prerequisites) commands.push_back(std::move(earlier));
    if (next->state == State::kGated) gates.push_back(next);
    Retire(*next, certain);
  }
  for (const CommandPtr& gate : gates) Release(*gate);
}

void Order::FinishAll(const Context* only_in) {
  Commands commands;
  for (const CommandPtr& command : issued_) {
    if (only_in == nullptr || command->queue->context.get() == only_in) commands.push_back(command);
  }
  Finish(std::move(commands), false);
}

void Order::SeeComplete(const CommandPtr& command) {
  for (std::vector<Command*> stack = {command.get()}; !stack.empty();) {
    Command& next = *stack.back();
    stack.pop_back();
    if (next.state != State::kPending) continue;
    next.state = State::kPolled;
    listener_.Completed(next, next.accepted && !next.doubtful && !next.cancelled);
    for (const CommandPtr& earlier : next.prerequisites) stack.push_back(earlier.get());
  }
}

void Order::Retire(Command& command, bool certain) {
  const CommandPtr alive = std::move(*command.place);
  const State before = command.state;
  (before == State::kGated ? gated_ : issued_).erase(command.place);
  if (before != State::kGated && --lanes_[command.stamp.lane].pending == 0)
    free_lanes_.push_back(command.stamp.lane);

  command.state = State::kDone;
  if (before != State::kPolled)
    listener_.Completed(command, certain && before == State::kPending && command.accepted &&
                                     !command.doubtful && !command.cancelled);
  listener_.Done(command);
  command.prerequisites = {};
  command.clock.reset();
  command.user_event.reset();
  if (Queue* const queue = command.queue.get()) {
    // The queue and its commands own each other.
    if (queue->barrier == alive) queue->barrier.reset();
    if (--queue->pending == 0) queue->frontier.clear();
  }
}

}  // namespace clrig::internal::check
