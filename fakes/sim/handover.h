// Passes a simulator from one test to the next, with the objects that the host still holds.

#ifndef CLRIG_FAKES_SIM_HANDOVER_H_
#define CLRIG_FAKES_SIM_HANDOVER_H_

#include <cstddef>
#include <vector>

#include "clrig/fakes/sim/simulator.h"

namespace clrig::internal::sim {

// For use while the host makes no call.
class Handover {
 public:
  explicit Handover(Simulator& simulator) : simulator_(simulator) {}

  std::vector<const void*> Held() const;

  // Runs the pending commands, and forgets the C++ bodies. A command that needs the test's memory
  // or code does nothing, since those may be gone. Returns how many such writes to the device there
  // were.
  size_t EndTest() const;

  // Whether these agree with its own in all that the engine and the memory were made with.
  bool CanTake(const SimulatorOptions& options) const;

  // Makes it like a new one with such options, but for its objects and bodies. Its devices keep
  // their handles, and get the new profiles. Throws as Simulator's constructor does.
  void Renew(SimulatorOptions options) const;

  // Changes only the devices' profiles.
  void SetDevices(std::vector<Profile> devices) const;

 private:
  Simulator& simulator_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_HANDOVER_H_
