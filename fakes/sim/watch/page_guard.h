// Catches the host's loads and stores in pages of the simulator's own, by protecting them. Where a
// page must be open for some of its bytes, it catches stores to the others by keeping a copy.
//
// A guard installs a handler for SIGSEGV, which passes all other faults on. After a touch
// the pages stay open until something next closes them, so the program goes on.

#ifndef CLRIG_FAKES_SIM_WATCH_PAGE_GUARD_H_
#define CLRIG_FAKES_SIM_WATCH_PAGE_GUARD_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "clrig/fakes/engine/address_slot.h"
#include "clrig/fakes/model/byte_set.h"

namespace clrig::internal::sim {

// Thread-safe.
class PageGuard {
 public:
  using Addresses = ByteSet::Run;

  // While it lives, clrig may touch some bytes, if a guard is over the first of them.
  class Pass {
   public:
    explicit Pass(std::span<const std::byte> bytes);
    explicit Pass(const void* address);  // all that its guard has
    Pass(Pass&& other) noexcept;
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    Pass& operator=(Pass&&) = delete;
    ~Pass();

    static std::vector<Pass> ForAll();

   private:
    Pass(const void* address, std::optional<size_t> size);

    Addresses addresses_{};
    uint64_t guard_ = 0;
  };

  // While it lives, this thread's touches are clrig's own or a kernel's, and accuse nobody.
  class Excuse {
   public:
    Excuse();
    Excuse(const Excuse&) = delete;
    Excuse& operator=(const Excuse&) = delete;
    ~Excuse();
  };

  // Whether the process has any.
  static bool Any();

  // Opens the guard over an address for good, if there is one.
  static void Abandon(const void* address);

  // Tells each guard's handler of what TakeStrayStore would return, with no culprit.
  static void ReportStrayStores();

  // It starts open. The pages must be unmapped right after its end.
  explicit PageGuard(std::span<std::byte> pages);
  PageGuard(const PageGuard&) = delete;
  PageGuard& operator=(const PageGuard&) = delete;
  ~PageGuard();

  // From now on the host may touch only these bytes. False if Linux refuses to protect the rest.
  bool Restrict(std::vector<Addresses> allowed, engine::TouchHandler on_touch) const;

  // The first address of an open page that was changed without leave, since the last call.
  std::optional<uintptr_t> TakeStrayStore() const;

 private:
  const uintptr_t start_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_PAGE_GUARD_H_
