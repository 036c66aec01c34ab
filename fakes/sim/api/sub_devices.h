// What a sub-device takes over from its ancestors.

#ifndef CLRIG_FAKES_SIM_API_SUB_DEVICES_H_
#define CLRIG_FAKES_SIM_API_SUB_DEVICES_H_

#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// The device's own build or binary, or else its nearest ancestor's. If the program has neither,
// the device's empty record, or null if it does not have the device.
const Program::Build* BuildInEffect(Program& program, const Device& device);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_SUB_DEVICES_H_
