// The memory behind CL_MEM_USE_HOST_PTR objects. Rules: host-ptr-not-mapped, host-ptr-overlap.
//
// Of a buffer with lasting maps it only keeps the contents, and leaves the rules to Migrations.

#ifndef CLRIG_FAKES_CHECK_RULES_HOST_POINTERS_H_
#define CLRIG_FAKES_CHECK_RULES_HOST_POINTERS_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fakes/check/state/evidence.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

struct HostPointer {
  const Memory* memory = nullptr;  // which owns this
  Range addresses{};
  bool device_may_write = false;  // there, and not only to a copy
  std::optional<RangeIndex<HostPointer*>::Place> place{};

  // What the host's memory held when it was last looked at, and where a device or a map may have
  // changed it since. It is compared only while nothing is unsettled.
  std::vector<std::byte> contents{};
  ByteSet unsettled{};
  bool is_unsettled_by_guess = false;  // so perhaps far more of it than has changed
  size_t disturbances = 0;             // pending commands that may change it
  bool is_in_doubt = false;            // the latest of those was only given up on

  ByteSet unmet_changes{};  // that the host has made, and no command has come to
  size_t budget = 0;
  uint64_t compared_in = 0;  // the call that has last compared all of it before a run

  std::optional<Ticket> unsent_change{};  // the latest map-overrun

  CommandPtr last_use{};
  size_t pending = 0;  // accesses
  bool was_written = false;
};

// Needs the checker's lock.
class HostPointers final : public RuleFamily {
 public:
  using RuleFamily::RuleFamily;

  void Created(Memory& memory, size_t address, bool device_may_write);
  void Released(Object& object) override;
  bool Backs(Range addresses) const;

  void Issued(Command& command) override;
  bool WillRun(Command& command, bool awaited) override;
  void Done(Command& command) override;
  bool Needs(const Command& command) const override;
  void Completed(Command& command, bool certain) override;

  // Until it is complete, the command may change these bytes of the object's host memory.
  void Disturb(Command& command, const HostPointer& pointer, Range bytes, bool is_exact) const;

  // Each takes in what the host has changed of the access's bytes since the last look. The first
  // tells only whether there was anything, or nothing if that cannot be known now.
  std::optional<bool> CatchUp(HostPointer& own, const Access& access);
  ByteSet TakeChanges(HostPointer& own, const Access& access);

 private:
  // What the access's bytes hold now. Empty if they cannot be compared.
  std::span<const std::byte> Look(HostPointer& own, const Access& access);
  bool Spend(HostPointer& pointer, size_t bytes);
  void Remember(HostPointer& pointer);
  void CheckOverlap(const Access& access, HostPointer& own);
  void CheckChanges(const Access& access, HostPointer& own, bool in_flight);

  RangeIndex<HostPointer*> index_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_HOST_POINTERS_H_
