// Follows undefined bytes through the commands that are no compiled kernels, and tells a checker
// where they are used. All of it needs the driver's lock.
//
// Memory that something may write unseen is no longer followed, and so counts as defined.

#ifndef CLRIG_FAKES_SIM_WATCH_UNDEFINED_BYTES_H_
#define CLRIG_FAKES_SIM_WATCH_UNDEFINED_BYTES_H_

#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/engine/engine.h"
#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// For new memory. Only a checker has a use for it.
void FollowNew(const Memory& memory);
void FollowNewHostCopy(const Memory& root, engine::Storage& copy);
void FollowNewSvm(engine::Storage& svm);

// What a command that runs has discarded.
void NoteDiscarded(const Event::Work& work, const Stretch& bytes);

// Before a command runs, and after it has. `observer` may be null.
void WillFollow(const Event& command);
void Follow(const Event& command, DeviceObserver* observer);

// Bytes that are not followed count as defined.
void FollowCopy(const Stretch& from, const Stretch& to);

// For bytes that the command shows to the host.
void ReportStoredBytes(DeviceObserver& observer, const Event& command, const Stretch& read);

// For a command that has failed or was skipped: what it leaves unwritten is not the cause.
void StopFollowing(const Event& command);

// For RunResult::too_scattered.
void ReportTooScattered(DeviceObserver& observer, const Event& command, size_t argument);

// For a fault that has a cause.
void ReportUndefinedUse(DeviceObserver& observer, const Event& command,
                        const engine::KernelFault& fault);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_UNDEFINED_BYTES_H_
