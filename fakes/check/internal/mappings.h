// Mapped memory objects. Rules: used-while-mapped, write-through-read-map, uninitialized-memory.

#ifndef CLRIG_FAKES_CHECK_INTERNAL_MAPPINGS_H_
#define CLRIG_FAKES_CHECK_INTERNAL_MAPPINGS_H_

#include <deque>
#include <memory>

#include "clrig/fakes/check/internal/evidence.h"

namespace clrig::internal::check {

// Needs the checker's lock.
class Mappings {
 public:
  Mappings(Reporter& reporter, Evidence& evidence, uint32_t poison)
      : reporter_(reporter), evidence_(evidence), poison_(poison) {}

  void Issued(Command& command);
  static void Completed(Command& command, bool certain);

  // A map that has not happened keeps no command out. It can still be unmapped.
  static void MayHaveFailed(Command& command);

  // Enters the mapping that `map` is about to make. `rect` counts from the start of `memory`.
  std::shared_ptr<Mapping> Open(Memory& memory, const Rect& rect, cl_map_flags flags,
                                const Command& map);

  // The latest mapping of `memory` at this address whose unmap has not been enqueued, if any.
  static std::shared_ptr<Mapping> Find(Memory& memory, size_t address);

  // Both before the call is forwarded, after which the host's bytes may be gone.
  void Close(Mapping& mapping);
  void Released(Memory& memory);

  // For a map or an unmap whose call has failed.
  static void Withdraw(Command& command, Memory& memory);

 private:
  void CheckUse(const Access& access, const std::shared_ptr<Mapping>& mapping);

  void ExcuseHostWrites(const Command& command);
  void CheckFilled(const Mapping& mapping);
  void Verify(Mapping& mapping, const char* role);

  Reporter& reporter_;
  Evidence& evidence_;
  const uint32_t poison_;
  std::deque<std::shared_ptr<Mapping>> watched_;  // the latest open ones for reading
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_INTERNAL_MAPPINGS_H_
