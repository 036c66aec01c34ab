// Mapped memory objects. Rules: used-while-mapped, write-through-read-map,
// released-while-mapped, uninitialized-memory.

#ifndef CLRIG_FAKES_CHECK_RULES_MAPPINGS_H_
#define CLRIG_FAKES_CHECK_RULES_MAPPINGS_H_

#include <memory>
#include <unordered_map>

#include "fakes/check/rules/map_overruns.h"
#include "fakes/check/state/evidence.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

Range RangeOf(const Rect& rect);
Finding::Object ObjectOf(const Mapping& mapping);

// Needs the checker's lock.
class Mappings final : public RuleFamily {
 public:
  Mappings(RuleContext& context, uint32_t poison) : RuleFamily(context), poison_(poison) {}

  void Issued(Command& command) override;
  void Completed(Command& command, bool certain) override;

  // A map that has not happened keeps no command out. It can still be unmapped.
  static void MayHaveFailed(Command& command);

  // Enters the mapping that `map` is about to make. `rect` counts from the start of `memory`.
  static std::shared_ptr<Mapping> Open(Memory& memory, const Rect& rect, cl_map_flags flags,
                                       const Command& map);

  // Once the mapping's call has succeeded, and its addresses are known.
  void Mapped(const std::shared_ptr<Mapping>& mapping);

  // For the host's side of the current call's transfer.
  void CheckTransfer(Range addresses);

  // The latest mapping of `memory` at this address whose unmap has not been enqueued, if any.
  static std::shared_ptr<Mapping> Find(Memory& memory, size_t address);

  // Both before the call is forwarded, after which the host's bytes may be gone.
  void Close(Mapping& mapping);
  void Released(Object& object) override;

  // It needs no unmap: it is SVM that is freed, or the program has tried and was made to fail.
  void Excuse(Memory& memory);

  // For mappings that may never be unmapped.
  void VerifyOpen();

  // The simulator guards some memory from now on. A system call on that fails with EFAULT and
  // raises no signal, so the only trace is in the thread's errno.
  void WatchSystemCalls();
  void CheckSystemCalls();

  // For a map or an unmap whose call has failed.
  static void Withdraw(Command& command, Memory& memory);

 private:
  void Meet(const Access& access, const std::shared_ptr<Mapping>& mapping);
  void CheckUse(const Access& access, const std::shared_ptr<Mapping>& mapping);

  void ExcuseHostWrites(const Command& command);
  bool Forget(Mapping& mapping);
  void CheckFilled(const Mapping& mapping);
  void Verify(Mapping& mapping, const char* role);

  const uint32_t poison_;
  bool watches_system_calls_ = false;
  SurroundingsWatch surroundings_{reporter_};
  OpenMappings open_;
  std::unordered_map<const Mapping*, OpenMappings::Place> places_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_MAPPINGS_H_
