// The addresses of a mapped region or of an SVM allocation, with unused ones on either side.
//
// Plots are dealt out in turn from a band of addresses that nothing else uses. So a pointer that
// overruns one, or outlives it, meets no memory, and the fault can be traced back to its plot.

#ifndef CLRIG_FAKES_SIM_INTERNAL_PLOT_H_
#define CLRIG_FAKES_SIM_INTERNAL_PLOT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/sim/internal/fault_handler.h"

namespace clrig::internal::sim {

class Poison;

// Hears of a touch at an address. It may run in the signal handler, on a thread that holds no lock
// of clrig's.
using Accuse = std::function<void(Finding::Call culprit, uintptr_t address)>;

// Thread-safe.
class Plot {
 public:
  // A hint for mmap, which a new process such as the helper can follow too.
  static void* NextSvmPlace(size_t size);

  // With poisoned pages of its own for `size` bytes. Null if too many are in use.
  static std::unique_ptr<Plot> ForRegion(size_t size, Poison& poison);

  // Puts a poisoned page under a touch beside a plot or in one that has ended, so that the program
  // can go on. Null if the fault is none of those.
  static std::shared_ptr<const Accuse> Absorb(const HostFault& fault);

  // The same answer for an address that is about to be touched.
  static std::shared_ptr<const Accuse> IfStray(uintptr_t address);

  // For pages that stay their owner's, with `margin` protected bytes on each side.
  Plot(std::span<std::byte> pages, size_t margin, const Poison& poison);
  Plot(const Plot&) = delete;
  Plot& operator=(const Plot&) = delete;
  ~Plot();

  std::span<std::byte> pages() const { return pages_; }

  // It lasts beyond the plot's end, until the addresses are dealt out again.
  void OnStray(Accuse accuse) const;

 private:
  Plot(std::span<std::byte> pages, uintptr_t key) : pages_(pages), key_(key), owns_pages_(true) {}

  const std::span<std::byte> pages_;
  const uintptr_t key_;
  const bool owns_pages_ = false;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_PLOT_H_
