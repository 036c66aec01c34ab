// What a family of rules hears of each command's life.

#ifndef CLRIG_FAKES_CHECK_STATE_RULE_FAMILY_H_
#define CLRIG_FAKES_CHECK_STATE_RULE_FAMILY_H_

#include <memory>
#include <vector>

#include "fakes/check/state/command.h"
#include "fakes/check/state/evidence.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

class RuleFamily;

// What the families of one checker share.
struct RuleContext {
  Reporter& reporter;
  Evidence& evidence;
  bool simulated;
  const bool& has_rival_queues;
  std::vector<RuleFamily*> families{};  // each hears of a command in this order
};

// Every member is called under the checker's lock. A family keeps what it knows of a command in
// Command::slots.
class RuleFamily {
 public:
  explicit RuleFamily(RuleContext& context)
      : reporter_(context.reporter), evidence_(context.evidence), simulated_(context.simulated) {
    context.families.push_back(this);
  }
  RuleFamily(const RuleFamily&) = delete;
  RuleFamily& operator=(const RuleFamily&) = delete;
  virtual ~RuleFamily() = default;

  // No user event holds it back any more, so what comes before it is final.
  virtual void Issued(Command& /*command*/) {}

  // On the simulator, if Issued has set Command::is_followed. `awaited` if a blocking call waits
  // for it. False, after a finding, if it must not run.
  virtual bool WillRun(Command& /*command*/, bool /*awaited*/) { return true; }

  // If Issued has set Command::wants_evidence: its call has ended, or its footprint has come.
  virtual void Advanced(Command& /*command*/) {}

  // Otherwise it may be given up on, once later commands have taken its place.
  virtual bool Needs(const Command& /*command*/) const { return false; }

  // The current call has asked for one of its times, and got `code`.
  virtual void TimeAsked(Command& /*command*/, cl_profiling_info /*time*/, cl_int /*code*/) {}

  // Once, if it was issued. Unless `certain`, it has only been given up on, and may yet run.
  virtual void Completed(Command& /*command*/, bool /*certain*/) {}

  // Once, issued or not. It comes before all that is enqueued from now on.
  virtual void Done(Command& /*command*/) {}

  // The current call is its last release, and has not been forwarded yet.
  virtual void Released(Object& /*object*/) {}

  // What comes next is no second try of anything so far.
  virtual void StartAnew() {}

 protected:
  Reporter& reporter_;
  Evidence& evidence_;
  const bool simulated_;
};

// Each is defined in its family's file.
#define CLRIG_DECLARE(Family) std::unique_ptr<RuleFamily> Make##Family(RuleContext& context);
CLRIG_RULE_FAMILIES(CLRIG_DECLARE)
#undef CLRIG_DECLARE

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_RULE_FAMILY_H_
