#include "clrig/fakes/gtest/chosen_device.h"

#include "clrig/fakes/device/find_below.h"
#include "clrig/fakes/sim/handover.h"
#include "fakes/gtest/internal/chosen_backend.h"
#include "fakes/gtest/internal/settings.h"

namespace clrig::internal {

void FollowDeviceFlags(Api& api) {
  auto* const simulator = FindBelow<Simulator>(api);
  if (simulator == nullptr) return;
  NoteSimulator();
  if (ChosenDevices().empty()) return;
  SimulatorOptions options = simulator->options();
  options.devices = WithChosenSimulator(options).devices;
  sim::Handover(*simulator).Renew(options);
}

}  // namespace clrig::internal
