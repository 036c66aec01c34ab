// Waiting for work that a driver need not have started. Rule: missing-flush.

#ifndef CLRIG_FAKES_CHECK_RULES_FLUSHES_H_
#define CLRIG_FAKES_CHECK_RULES_FLUSHES_H_

#include <chrono>

#include "fakes/check/state/command.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

// A program may look at a status now and then. More than this is a loop that waits.
constexpr unsigned kPollsOfALoop = 8;

// All need the checker's lock.

inline void Flush(Queue& queue) { queue.flushed_through = queue.calls; }

// For a call that is about to block, and has flushed what it flushes.
void CheckFlushesForWait(const Commands& commands, Reporter& reporter);

// After a query of the command's status. Returns a queue to flush, lest the program poll for ever.
std::shared_ptr<Queue> CheckFlushesForPoll(const CommandPtr& command, bool complete,
                                           Reporter& reporter);

// Before a callback that has come although the program has made no call for so long.
void CheckFlushesForCallback(Command& command, const Site& registration,
                             std::chrono::nanoseconds quiet, Reporter& reporter);

// Before a callback of the command: the unflushed work without which it would not have come.
Commands UnflushedFor(const CommandPtr& command);

// A callback that came only because `work` ran has set the user event. Null if none has.
void NoteSetAfter(Command& user_event, Commands work);
const Commands* SetAfter(const Command& user_event);

// For a wait on a user event that was set only because `work` ran. Unless `nobody_could_flush`,
// another thread's work may be about to be flushed by that thread.
void CheckFlushesForUserEvent(const Commands& work, bool nobody_could_flush, const Site& wait,
                              Reporter& reporter);

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_FLUSHES_H_
