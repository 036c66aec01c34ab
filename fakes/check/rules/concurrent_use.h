// Commands that need an order though they share no byte: on a buffer and on what was made from it,
// or beside a transfer between an object and its own host memory. Rule: concurrent-use.

#ifndef CLRIG_FAKES_CHECK_RULES_CONCURRENT_USE_H_
#define CLRIG_FAKES_CHECK_RULES_CONCURRENT_USE_H_

#include <map>
#include <optional>
#include <unordered_map>

#include "fakes/check/state/evidence.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

// Whether the access is a transfer's, between a CL_MEM_USE_HOST_PTR object and the same bytes of
// its host memory.
bool IsInPlace(const Access& access);

// Needs the checker's lock.
class ConcurrentUse final : public RuleFamily {
 public:
  using RuleFamily::RuleFamily;

  void Issued(Command& command) override;
  void Done(Command& command) override;

 private:
  // Pending accesses, by their commands' times.
  struct Trail {
    std::multimap<uint64_t, const Access*> accesses;

    // Those up to a time are this command's or come before it, which spares later searches.
    Stamp fence;
    uint64_t fenced_through = 0;
  };

  struct Uses {
    bool empty() const { return reads.accesses.empty() && writes.accesses.empty(); }
    void Add(const Access& access);
    void Remove(const Command& command);

    Trail reads;
    Trail writes;
  };

  struct Part {
    Uses uses;
    std::optional<RangeIndex<Part*>::Place> place;
  };

  // A memory object with what was made from it.
  struct Family {
    void Add(const Access& access);

    Uses root;
    Uses derived;  // all the parts
    Trail in_place;
    std::unordered_map<const Memory*, Part> parts;
    RangeIndex<Part*> extents;
  };

  Family* FamilyOf(const Access& access);
  void Search(Family& family, const Access& access);
  void Search(Uses& uses, const Access& access, bool also_reads);
  void Search(Trail& trail, const Access& access);
  bool Suspect(const Access& earlier, const Access& later);

  // By the root, from a use that the rule is about until no command on the family is pending.
  std::unordered_map<const Memory*, Family> families_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_CONCURRENT_USE_H_
