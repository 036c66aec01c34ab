// Catches the host's loads and stores in pages of the simulator's own, by protecting them.
//
// The first guard installs a handler for SIGSEGV, which passes all other faults on. After a touch
// the pages stay open until something next closes them, so the program goes on.

#ifndef CLRIG_FAKES_SIM_INTERNAL_PAGE_GUARD_H_
#define CLRIG_FAKES_SIM_INTERNAL_PAGE_GUARD_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::sim {

// Thread-safe.
class PageGuard {
 public:
  // Hears of a touch at an offset. It may run in the signal handler, on a thread that holds no lock
  // of clrig's.
  using Accuse = std::function<void(Finding::Call culprit, size_t offset)>;

  // While it lives, the guard over an address is open, if there is one.
  class Pass {
   public:
    explicit Pass(const void* address);
    Pass(Pass&& other) noexcept;
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    Pass& operator=(Pass&&) = delete;
    ~Pass();

    // For every guard that is not closed for good.
    static std::vector<Pass> ForAll();

    // Accuses the call that `culprit` makes, if the guard is closed for good.
    void AccuseIfGone(const std::function<Finding::Call()>& culprit) const;

   private:
    uintptr_t address_;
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

  // Whether a process may have one more. Each can split a mapping, of which Linux allows only so
  // many.
  static bool HasRoom();

  // Whether the process has any.
  static bool Any();

  // Opens the guard over an address for good, if there is one.
  static void Abandon(const void* address);

  // It starts open. The pages must be unmapped right after its end.
  explicit PageGuard(std::span<std::byte> pages);
  PageGuard(const PageGuard&) = delete;
  PageGuard& operator=(const PageGuard&) = delete;
  ~PageGuard();

  void Open() const;
  void Close(Accuse accuse, bool for_good) const;

 private:
  const uintptr_t start_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_PAGE_GUARD_H_
