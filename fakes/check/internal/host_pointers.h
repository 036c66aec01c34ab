// The memory behind CL_MEM_USE_HOST_PTR objects. Rules: host-ptr-not-mapped, host-ptr-overlap.

#ifndef CLRIG_FAKES_CHECK_INTERNAL_HOST_POINTERS_H_
#define CLRIG_FAKES_CHECK_INTERNAL_HOST_POINTERS_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/check/internal/evidence.h"

namespace clrig::internal::check {

struct HostPointer {
  const Memory* memory = nullptr;  // which owns this
  Range addresses{};
  bool device_may_write = false;  // there, and not only to a copy
  std::optional<RangeIndex<HostPointer*>::Place> place{};

  // What the host's memory held when it last agreed with the object; empty while that is unknown.
  std::vector<std::byte> contents{};
  size_t disturbances = 0;  // pending commands that may change it
  size_t budget = 0;        // bytes that may still be compared

  CommandPtr last_use{};
  size_t pending = 0;  // accesses
  bool was_written = false;
};

// Needs the checker's lock.
class HostPointers {
 public:
  HostPointers(Evidence& evidence, bool simulated) : evidence_(evidence), simulated_(simulated) {}

  void Created(Memory& memory, size_t address, bool device_may_write);
  void Released(Memory& memory);
  bool Backs(Range addresses) const;

  static bool Concern(const Command& command);
  void Issued(Command& command);
  void WillRun(const Command& command);
  static void Done(const Command& command);
  static void Completed(Command& command, bool certain);

 private:
  void CheckOverlap(const Access& access, HostPointer& own);
  void CheckChanges(const Access& access, HostPointer& own, bool in_flight);

  Evidence& evidence_;
  const bool simulated_;
  RangeIndex<HostPointer*> index_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_INTERNAL_HOST_POINTERS_H_
