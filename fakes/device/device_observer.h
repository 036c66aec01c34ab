// What the simulator can tell a checker beyond what the table shows.

#ifndef CLRIG_FAKES_DEVICE_DEVICE_OBSERVER_H_
#define CLRIG_FAKES_DEVICE_DEVICE_OBSERVER_H_

#include <cstdint>
#include <memory>
#include <string>

#include "clrig/fakes/model/footprint.h"
#include "clrig/fakes/model/refusal.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal {

// Its members may be called under the simulator's lock, so they must not call the simulator. A
// command is known by the serial number of the call that enqueued it.
class DeviceObserver {
 public:
  struct Plan {
    bool skips = false;
    FootprintRequest footprint{};  // only for a launch
  };

  virtual ~DeviceObserver() = default;

  // Before each command that does something. `awaited` if a blocking call waits for it.
  virtual Plan WillRun(uint64_t command, bool awaited) = 0;

  // After a launch whose footprint may be needed. Null if it failed, or the engine has none.
  virtual void Recorded(uint64_t command, std::shared_ptr<const Footprint> footprint) = 0;

  // Why the call that this thread is in is about to return an error.
  virtual void Refused(const Refusal& refusal) = 0;

  // A fault that only the simulator can see. Repeats are the observer's to fold. It and NameOf also
  // serve a host's load or store: without the lock, outside any CallScope, and for as long as the
  // observer lives.
  virtual void Found(Finding finding) = 0;

  // "buffer 2", "queue 1": of a handle or an SVM allocation, also for a while after its release.
  virtual std::string NameOf(const void* handle) = 0;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_DEVICE_DEVICE_OBSERVER_H_
