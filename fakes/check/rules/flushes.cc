#include "fakes/check/rules/flushes.h"

#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

namespace clrig::internal::check {
namespace {

constexpr unsigned kPollsOfALongLoop = 1000;
constexpr std::chrono::milliseconds kLongWait{400};

struct FlushNotes {
  bool was_checked = false;
  unsigned polls = 0;
  std::chrono::steady_clock::time_point first_poll;
  std::optional<Commands> set_after;
};

bool WasChecked(const Command& command) {
  const auto* const notes = command.slots.Find<FlushNotes>();
  return notes != nullptr && notes->was_checked;
}

void Report(const Command& unflushed, const Site& wait, const char* role, const std::string& how,
            Reporter& reporter) {
  reporter.Report(
      {Rule::kMissingFlush, Severity::kWarning, wait.stack.id(), unflushed.site.stack.id()},
      [&](Finding& finding) {
        const std::string queue = unflushed.queue->Name();
        finding.message =
            how + " " + unflushed.Name() + ", which need not start until " + queue + " is flushed";
        finding.objects = {{queue}};
        finding.calls = {wait.As(role), unflushed.As("enqueued by")};
        finding.fix = "call clFlush on " + queue + " first";
      });
}

// Looks at each command once. Another thread's may be about to be flushed by that thread.
const Command* FindUnflushed(const Commands& commands) {
  const Command* found = nullptr;
  std::vector<Command*> stack;
  for (const CommandPtr& command : commands) stack.push_back(command.get());
  while (!stack.empty()) {
    Command& next = *stack.back();
    stack.pop_back();
    if (next.IsKnownComplete() || std::exchange(next.slots.Get<FlushNotes>().was_checked, true))
      continue;
    if (found == nullptr && !next.IsFlushed() && !next.cancelled &&
        next.thread == std::this_thread::get_id())
      found = &next;
    for (const CommandPtr& earlier : next.prerequisites) stack.push_back(earlier.get());
  }
  return found;
}

}  // namespace

void CheckFlushesForWait(const Commands& commands, Reporter& reporter) {
  const Command* const unflushed = FindUnflushed(commands);
  if (unflushed == nullptr) return;
  const Site wait = report::CallScope::Current();
  Report(*unflushed, wait, "blocked in", std::string(wait.function) + " waits for", reporter);
}

std::shared_ptr<Queue> CheckFlushesForPoll(const CommandPtr& command, bool complete,
                                           Reporter& reporter) {
  if (WasChecked(*command) || command->state != Command::State::kPending) return nullptr;
  const auto now = std::chrono::steady_clock::now();
  auto& notes = command->slots.Get<FlushNotes>();
  if (notes.polls++ == 0) notes.first_poll = now;
  const bool is_long = notes.polls >= kPollsOfALongLoop || now - notes.first_poll > kLongWait;
  if (notes.polls <= kPollsOfALoop || (!complete && !is_long)) return nullptr;
  const Command* const unflushed = FindUnflushed({command});
  if (unflushed == nullptr) return nullptr;
  Report(*unflushed, report::CallScope::Current(), "polled by", "the host polls for the end of",
         reporter);
  return complete ? nullptr : unflushed->queue;
}

void CheckFlushesForCallback(Command& command, const Site& registration,
                             std::chrono::nanoseconds quiet, Reporter& reporter) {
  if (quiet <= kLongWait || command.IsFlushed() || command.IsKnownComplete()) return;
  command.slots.Get<FlushNotes>().was_checked = true;
  Report(command, registration, "registered by", "the host seems to wait for the callback of",
         reporter);
}

void NoteSetAfter(Command& user_event, Commands work) {
  user_event.slots.Get<FlushNotes>().set_after = std::move(work);
}

const Commands* SetAfter(const Command& user_event) {
  const auto* const notes = user_event.slots.Find<FlushNotes>();
  return notes != nullptr && notes->set_after ? &*notes->set_after : nullptr;
}

Commands UnflushedFor(const CommandPtr& command) {
  if (const Commands* const work = SetAfter(*command)) return *work;
  Commands unflushed;
  std::unordered_set<const Command*> seen;
  for (Commands stack = {command}; !stack.empty();) {
    const CommandPtr next = std::move(stack.back());
    stack.pop_back();
    if (next->IsKnownComplete() || WasChecked(*next) || !seen.insert(next.get()).second) continue;
    if (!next->IsFlushed()) unflushed.push_back(next);
    stack.insert(stack.end(), next->prerequisites.begin(), next->prerequisites.end());
  }
  return unflushed;
}

void CheckFlushesForUserEvent(const Commands& work, bool nobody_could_flush, const Site& wait,
                              Reporter& reporter) {
  for (const CommandPtr& command : work) {
    if (command->IsFlushed() ||
        (!nobody_could_flush && command->thread != std::this_thread::get_id()))
      continue;
    Report(*command, wait, "blocked in",
           std::string(wait.function) + " waits for a user event that is set after a callback of",
           reporter);
    return;
  }
}

}  // namespace clrig::internal::check
