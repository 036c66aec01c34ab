// How clrig's own code reaches memory that it guards against the program: mapped regions, SVM, and
// the destinations of pending reads.
//
//   const HostAccess access(pointer, rect);
//   Copy(pointer, rect, to, to_rect);

#ifndef CLRIG_FAKES_SIM_WATCH_HOST_ACCESS_H_
#define CLRIG_FAKES_SIM_WATCH_HOST_ACCESS_H_

#include <memory>
#include <vector>

#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/model/rect.h"
#include "fakes/sim/watch/page_guard.h"

namespace clrig::internal::sim {

struct Event;

// Thread-safe, under any lock or none, and nearly free while nothing is guarded. The bytes may be
// any of the program's, but must lie in one allocation.
class HostAccess {
 public:
  HostAccess(const void* pointer, const Rect& rect);

 private:
  PageGuard::Pass pass_;
};

// For the host's memory that the current call is about to read. Names it if it lies beside a mapped
// region or SVM, or where one was.
void ReportIfStray(const void* pointer, const Rect& rect);

// For a non-blocking command that has just been submitted: if it is a read, and the program has
// AddressSanitizer, makes a PendingRead where that is safe. Needs the driver's lock.
void PoisonUntilRead(Event& command, const std::shared_ptr<DeviceObserver>& observer);

// All that a command touches when it runs. Needs the driver's lock.
class CommandAccess {
 public:
  CommandAccess(Event& command, DeviceObserver* observer);

 private:
  PageGuard::Excuse excuse_;
  std::vector<PageGuard::Pass> passes_;
};

// Whether a copy would change nothing. An object's host memory may be constant, or have a reader in
// another thread, so a map or a migration must then not write it.
bool IsUpToDate(const void* from, const Rect& from_rect, const void* to, const Rect& to_rect);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_HOST_ACCESS_H_
