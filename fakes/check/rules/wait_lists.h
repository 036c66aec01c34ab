// What a wait list forbids. Rules: release-before-user-event, event-in-own-wait-list.

#ifndef CLRIG_FAKES_CHECK_RULES_WAIT_LISTS_H_
#define CLRIG_FAKES_CHECK_RULES_WAIT_LISTS_H_

#include <map>
#include <unordered_map>

#include "fakes/check/state/command.h"
#include "fakes/check/state/reporter.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

// Needs the checker's lock.
class WaitLists final : public RuleFamily {
 public:
  using RuleFamily::RuleFamily;

  // For the parameters of the current call.
  void CheckOutput(cl_uint count, const cl_event* list, const cl_event* output);

  void Enqueued(const Command& command);
  void Done(Command& command) override;

  // The program has tried to set a user event, and was made to fail.
  void Excuse() { gated_.clear(); }

  void Released(Object& object) override;

 private:
  const Command* FindGatedUser(const Object* object);

  // The commands that were enqueued behind a user event, by what they use and by their calls.
  std::unordered_map<const Object*, std::map<uint64_t, const Command*>> gated_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_WAIT_LISTS_H_
