// In a program that has AddressSanitizer, poisons the destination of a non-blocking read until the
// read runs. The sanitizer then stops an early use, and the observer is told of both places.

#ifndef CLRIG_FAKES_SIM_WATCH_PENDING_READ_H_
#define CLRIG_FAKES_SIM_WATCH_PENDING_READ_H_

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/report/call_scope.h"

namespace clrig::internal::sim {

// Thread-safe. The poison goes with the object.
class PendingRead {
 public:
  struct Read {
    std::span<const std::byte> destination;
    std::weak_ptr<DeviceObserver> observer;
    report::Site site;
    const void* queue;
  };

  // Whether the program has the sanitizer.
  static bool IsPossible();

  // Null where poison could not be taken back safely: outside the heap and global variables, or
  // where some is already. A granule that the destination shares with a neighbour is left out.
  static std::shared_ptr<PendingRead> Poison(const Read& read);

  // Take the poison off each destination that overlaps `bytes`, or off all, for good.
  static void Lift(std::span<const std::byte> bytes);
  static void LiftAll();

  explicit PendingRead(Read read) : read_(std::move(read)) {}
  PendingRead(const PendingRead&) = delete;
  PendingRead& operator=(const PendingRead&) = delete;
  ~PendingRead();

 private:
  const Read read_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_PENDING_READ_H_
