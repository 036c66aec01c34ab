// Mapped memory objects. Rules: used-while-mapped, write-through-read-map.

#ifndef CLRIG_FAKES_CHECK_INTERNAL_MAPPINGS_H_
#define CLRIG_FAKES_CHECK_INTERNAL_MAPPINGS_H_

#include <memory>

#include "clrig/fakes/check/internal/evidence.h"

namespace clrig::internal::check {

// Needs the checker's lock.
class Mappings {
 public:
  Mappings(Reporter& reporter, Evidence& evidence) : reporter_(reporter), evidence_(evidence) {}

  void Issued(Command& command);
  static void Completed(Command& command, bool certain);

  // Enters the mapping that `map` is about to make. `rect` counts from the start of `memory`.
  static std::shared_ptr<Mapping> Open(Memory& memory, const Rect& rect, cl_map_flags flags,
                                       const Command& map);

  // The latest mapping of `memory` at this address whose unmap has not been enqueued, if any.
  static std::shared_ptr<Mapping> Find(Memory& memory, size_t address);

  // Before the unmap is enqueued, after which the host's bytes may be gone.
  void Close(const Memory& memory, Mapping& mapping);

  // For a map or an unmap whose call has failed.
  static void Withdraw(Command& command, Memory& memory);

 private:
  void CheckUse(const Access& access, const std::shared_ptr<Mapping>& mapping);

  Reporter& reporter_;
  Evidence& evidence_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_INTERNAL_MAPPINGS_H_
