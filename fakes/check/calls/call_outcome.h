// What is learnt about a call while it passes through the checker.

#ifndef CLRIG_FAKES_CHECK_CALLS_CALL_OUTCOME_H_
#define CLRIG_FAKES_CHECK_CALLS_CALL_OUTCOME_H_

#include <optional>

#include "clrig/fakes/model/refusal.h"

namespace clrig::internal::check {

// It lies on the stack of the calling thread, and so needs no lock.
class CallOutcome {
 public:
  CallOutcome();
  CallOutcome(const CallOutcome&) = delete;
  CallOutcome& operator=(const CallOutcome&) = delete;
  ~CallOutcome();

  // Of this thread's innermost call. Null outside any.
  static CallOutcome* Current();

  // If the call is refused, a rule has said why.
  static void NoteExplained();

  // The simulator's first. Later ones answer the checker's own queries.
  std::optional<Refusal> refusal;
  bool is_explained = false;
  bool is_invalid_anywhere = false;  // by its parameters alone, so a refusal is no probe
  bool has_no_fallback = false;      // a binary, for which no source can be built instead

 private:
  CallOutcome* const outer_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_CALLS_CALL_OUTCOME_H_
