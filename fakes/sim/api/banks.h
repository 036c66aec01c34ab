// Which memory bank of an FPGA a buffer lies in, and which compute units can reach it there.
//
// An argument that the design leaves to the platform's default bank is taken to reach any, since
// only the linker knows which that is.

#ifndef CLRIG_FAKES_SIM_API_BANKS_H_
#define CLRIG_FAKES_SIM_API_BANKS_H_

#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/model/extension_pointer.h"
#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// For a new buffer. Refuses a request that contradicts itself.
void PlaceAsAsked(Memory& buffer, const ExtensionPointer& request);

// For the current call's command, which needs the buffer to be somewhere. `observer` may be null.
void PlaceByDefault(Memory& buffer, const Device& device, DeviceObserver* observer);

// Places the buffer for the argument unless it has a bank, and leaves the kernel the compute units
// that reach it. Refuses if there is none. `observer` may be null.
void PlaceForArgument(Memory& buffer, Kernel& kernel, cl_uint index, DeviceObserver* observer);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_BANKS_H_
