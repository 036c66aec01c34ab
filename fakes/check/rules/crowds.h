// Races on memory that has too many pending launches to compare each with each.
//
// A launch declares all of each argument, so any two that nothing orders are rivals. Once they are
// many, what they turn out to touch is entered in a ByteHistory, along with the transfers.

#ifndef CLRIG_FAKES_CHECK_RULES_CROWDS_H_
#define CLRIG_FAKES_CHECK_RULES_CROWDS_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>

#include "fakes/check/state/access_map.h"
#include "fakes/check/state/byte_history.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

// It knows only launches that are observed. Needs the checker's lock.
class Crowds final : public RuleFamily {
 public:
  explicit Crowds(RuleContext& context)
      : RuleFamily(context), has_rival_queues_(context.has_rival_queues) {}

  // Whether the races of this access with observed launches and transfers are found here.
  bool Covers(const Access& access) const {
    return access.IsKnowable() && crowds_.contains(access.space);
  }

  // For each access, once its map has it. It may come to be covered.
  void Add(const Access& access, const AccessMap::Rivals& rivals);

  bool WillRun(Command& command, bool awaited) override;
  void Advanced(Command& command) override;
  bool Needs(const Command& command) const override;
  void Completed(Command& command, bool certain) override;
  void Done(Command& command) override;

 private:
  struct Waiting {
    std::shared_ptr<ByteHistory::Use> use;
    bool is_contested = false;     // otherwise it is entered only for those that follow
    bool meets_transfers = false;  // unless the map has shown it a race with one
  };

  struct Crowd {
    std::shared_ptr<const AccessMap> space;
    ByteHistory history;
    std::deque<Waiting> waiting;  // for the first one's bytes
    uint64_t contested_at = 0;    // the time of the latest access that has rivals
    std::optional<Ticket> unfinished;

    // The latest launch that has run and left no footprint.
    std::shared_ptr<const ByteHistory::Use> unknown;
  };

  static void Join(Crowd& crowd, const Access& access, bool is_contested, bool meets_transfers);
  void Advance(const AccessMap* space);
  void Enter(Crowd& crowd, const Waiting& next);
  void WarnIfUnfinished(Crowd& crowd);

  const bool& has_rival_queues_;
  std::unordered_map<const AccessMap*, Crowd> crowds_;
  uint64_t now_ = 0;  // the time of the latest access
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_CROWDS_H_
