// The addresses of a mapped region or of an SVM allocation, with unused ones on either side.
//
// Slots are dealt out in turn from a band of addresses that nothing else uses. So a pointer that
// overruns one, or outlives it, meets no memory, and the fault can be traced back to its slot.

#ifndef CLRIG_FAKES_ENGINE_ADDRESS_SLOT_H_
#define CLRIG_FAKES_ENGINE_ADDRESS_SLOT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "clrig/fakes/base/fault_handler.h"
#include "clrig/fakes/model/byte_set.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::engine {

class Poison;

// Hears of a touch at an address. It may run in the signal handler, on a thread that holds no lock
// of clrig's.
using TouchHandler = std::function<void(Finding::Call culprit, uintptr_t address)>;

// Thread-safe.
class AddressSlot {
 public:
  // A hint for mmap, which a new process such as the helper can follow too.
  static void* NextSvmPlace(size_t size);

  // With poisoned pages of its own for `size` bytes. Null if too many are in use.
  static std::unique_ptr<AddressSlot> ForRegion(size_t size, Poison& poison);

  // Puts a poisoned page under a touch beside a slot or in one that has ended, so that the program
  // can go on. Null if the fault is none of those.
  static std::shared_ptr<const TouchHandler> Absorb(const HostFault& fault);

  // For bytes that are about to be touched: null unless they begin in a slot that has ended, or lie
  // wholly beside what one holds.
  static std::shared_ptr<const TouchHandler> IfStray(ByteSet::Run addresses);

  // For pages that stay their owner's, with `margin` protected bytes on each side.
  AddressSlot(std::span<std::byte> pages, size_t margin, const Poison& poison);
  AddressSlot(const AddressSlot&) = delete;
  AddressSlot& operator=(const AddressSlot&) = delete;
  ~AddressSlot();

  std::span<std::byte> pages() const { return pages_; }

  // `held` are the addresses of the region or the allocation itself. The handler lasts beyond the
  // slot's end, until the addresses are dealt out again.
  void OnStray(ByteSet::Run held, TouchHandler on_touch) const;

 private:
  AddressSlot(std::span<std::byte> pages, uintptr_t key)
      : pages_(pages), key_(key), owns_pages_(true) {}

  const std::span<std::byte> pages_;
  const uintptr_t key_;
  const bool owns_pages_ = false;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ADDRESS_SLOT_H_
