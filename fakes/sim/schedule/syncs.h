// Moves bytes between the two copies of a command's buffers. Needs the driver's lock.

#ifndef CLRIG_FAKES_SIM_SCHEDULE_SYNCS_H_
#define CLRIG_FAKES_SIM_SCHEDULE_SYNCS_H_

#include "clrig/fakes/device/device_observer.h"
#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// Before the command's action. False if the command fails, since it migrates a buffer to the host
// that is not on the device. `observer` may be null.
bool SyncBefore(const Event& command, DeviceObserver* observer);

// After it, once its undefined bytes have been followed.
void SyncAfter(const Event& command);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_SCHEDULE_SYNCS_H_
