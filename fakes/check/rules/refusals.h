// Refusals that no narrower rule names. Rules: refused-call, build-failed, build-option.

#ifndef CLRIG_FAKES_CHECK_RULES_REFUSALS_H_
#define CLRIG_FAKES_CHECK_RULES_REFUSALS_H_

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "clrig/fakes/report/build_log.h"
#include "fakes/check/calls/refusal_kind.h"
#include "fakes/check/rules/arguments.h"
#include "fakes/check/state/reporter.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

// The checker cannot see whether a program has looked at a code. It sees what the program does
// next: it tries again, goes on with what it did not get, or gives up. Every member but IsWaiting
// needs the checker's lock.
class Refusals final : public RuleFamily {
 public:
  using RuleFamily::RuleFamily;

  // `is_explained` if another rule has named it, or it was planned.
  void Refused(const EndedCall& call, const RefusedCall& refusal, bool is_explained);

  // `cause` is the compiler's message, or with Rule::kBuildOption what the device lacks.
  void BuildFailed(const void* program, Rule rule, const report::BuildError& cause);

  // A build has failed, and that is no fault of the program's.
  void BuildHitLimit(const void* program);

  // A link of what has failed to compile succeeds, and leaves its program unbuilt.
  void Linked(const void* program, const void* input);

  // The current call gives a kernel a null buffer, which is legal.
  void NullBufferWasSet();

  // Whether it needs to hear of calls that succeed.
  bool IsWaiting() const { return is_waiting_.load(std::memory_order_relaxed); }
  void Succeeded(const EndedCall& call);

  void StartAnew() override;

 private:
  struct Entry {
    Rule rule = Rule::kRefusedCall;
    Site site{};
    std::string message{};
    std::vector<Finding::Site> sites{};
    bool is_named = false;           // for good
    std::optional<Ticket> ticket{};  // of a finding that may yet be excused
    bool is_lack = false;
    bool is_replaced = false;   // another object of its kind has been made since
    const char* fix = nullptr;  // if not the rule's own
  };

  // Calls with equal goals can stand in for each other.
  using Goal = std::tuple<std::optional<Type>, Function, const void*, cl_uint>;
  static constexpr Goal kNoGoal = {std::nullopt, Function::kAny, nullptr, 0};

  struct Tries {
    Goal goal = kNoGoal;
    std::vector<Ticket> tickets{};
  };

  static Goal GoalOf(const EndedCall& call);

  static bool IsSecondTry(const EndedCall& call, const Goal& goal);

  Entry* CauseOf(const EndedCall& call);
  Entry* CauseOfNull(Type type, Function user);
  void Name(Entry& cause);
  void NoteRecovery(const EndedCall& call);
  Ticket Report(const Entry& entry, Due due, const Site& victim = {});
  void Excuse(std::vector<Ticket>& tickets);
  void SetLastWord(std::optional<Ticket> ticket, Goal goal = kNoGoal);

  std::atomic<bool> is_waiting_ = false;

  // The findings that stand unless the thread's next call is a second try, or a build succeeds.
  std::map<std::thread::id, Tries> tries_;
  std::vector<Ticket> builds_;

  // The latest refusal that is no finding in itself. It is one if the program now gives up.
  std::optional<Ticket> last_word_;
  Goal last_goal_ = kNoGoal;

  // What left the program with a null handle, by its type and whether it is an image. Or with a
  // program that is not built.
  std::map<std::pair<Type, bool>, Entry> unmade_;
  std::map<const void*, Entry> unbuilt_;
  const void* latest_unbuilt_ = nullptr;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_REFUSALS_H_
