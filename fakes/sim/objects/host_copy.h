// The copy of a buffer that an FPGA's runtime keeps in the host's memory, beside the device's.

#ifndef CLRIG_FAKES_SIM_OBJECTS_HOST_COPY_H_
#define CLRIG_FAKES_SIM_OBJECTS_HOST_COPY_H_

#include <cstddef>
#include <memory>
#include <utility>

#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/engine/address_slot.h"
#include "clrig/fakes/engine/storage.h"

namespace clrig::internal::sim {

struct Event;
struct Memory;

// It is CL_MEM_USE_HOST_PTR's memory, or else pages of its own. Needs the driver's lock.
class HostCopy {
 public:
  HostCopy(const Memory& root, engine::Poison& poison, std::weak_ptr<DeviceObserver> observer)
      : root_(root), poison_(poison), observer_(std::move(observer)) {}

  // Allocates on the first call. Throws std::bad_alloc.
  std::byte* data();

  // Null if the memory is the host's own, or while it is blank.
  engine::Storage* storage() const { return storage_.get(); }

  // Whether nothing has needed it yet.
  bool IsBlank() const { return !IsVisible() && storage_ == nullptr; }

  // Whether the host has ever had a pointer to it.
  bool IsVisible() const;

  // For a map, whose pointer is good for as long as the buffer lives.
  void Expose(const Event& map);

 private:
  const Memory& root_;
  engine::Poison& poison_;
  const std::weak_ptr<DeviceObserver> observer_;
  std::unique_ptr<engine::AddressSlot> slot_;  // until a watch takes it
  std::unique_ptr<engine::Storage> storage_;
  bool was_mapped_ = false;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_OBJECTS_HOST_COPY_H_
