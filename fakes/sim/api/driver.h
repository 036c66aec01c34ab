// The simulated platform behind Simulator. Its entry points are defined in a file for each family
// of objects. They run under `mutex`, and return an error by throwing a Refusal.

#ifndef CLRIG_FAKES_SIM_API_DRIVER_H_
#define CLRIG_FAKES_SIM_API_DRIVER_H_

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/engine/engine_choice.h"
#include "clrig/fakes/sim/simulator.h"
#include "fakes/sim/api/version_gate.h"
#include "fakes/sim/objects/journal.h"
#include "fakes/sim/objects/objects.h"
#include "fakes/sim/schedule/callback_thread.h"
#include "fakes/sim/schedule/scheduler.h"

namespace clrig::internal::sim {

struct Driver {
  Driver(Api& api, SimulatorOptions simulator_options);
  ~Driver();

#define CLRIG_DECLARE(Result, name, parameters, arguments) \
  Result name parameters CLRIG_REQUIRES(mutex);
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

  // Gives the platform the devices of `options`. Those that it has already keep their handles.
  void SetUpDevices() CLRIG_REQUIRES(mutex);

  // The root devices of a type; refuses if there is none.
  Devices DevicesOfType(cl_device_type type) const CLRIG_REQUIRES(mutex);

  // Makes `storage` count against the device's global memory, or refuses. May unlock.
  void Charge(engine::Storage& storage, Device& device) CLRIG_REQUIRES(mutex);

  // The same at creation, where the context leaves no doubt about the device.
  void ChargeIfPlaced(engine::Storage& storage, const Context& context) CLRIG_REQUIRES(mutex);

  // Both are in device_loss.cc, and may unlock.
  void Lose(Device& device) CLRIG_REQUIRES(mutex);
  void RequireNotLost(const CallArguments& call) CLRIG_REQUIRES(mutex);

  // The fault that is injected into the current call, if it is of this kind.
  const DeviceFault* FindFault(DeviceFault::Kind kind) const CLRIG_REQUIRES(mutex);

  // The same, but only once in a call: a wrapper may make calls of its own on the way.
  std::optional<DeviceFault> TakeFault(DeviceFault::Kind kind) CLRIG_REQUIRES(mutex);

  // What the schedule says of the memory object or SVM allocation with this number, or for a
  // margin or what lies outside, of the command.
  engine::Poison& PoisonOf(uint64_t number, Amendment::Kind kind = Amendment::Kind::kPoison)
      CLRIG_REQUIRES(mutex);
  bool IsInPlace(uint64_t number, const Context& context) const;
  uint64_t ItemOrderOf(uint64_t command) const;

  Api& table;
  SimulatorOptions options;  // only Simulator::Reschedule and Handover change it
  engine::Bodies bodies;
  const std::unique_ptr<engine::Engine> kernel_engine = engine::MakeEngine(
      {options.engine, options.kernel_time_limit, options.all_cores, options.check_kernels},
      bodies);

  // Also guards every object.
  Mutex mutex;
  engine::Poison poison CLRIG_GUARDED_BY(mutex);
  std::map<uint32_t, engine::Poison> other_poisons CLRIG_GUARDED_BY(mutex);
  uint64_t memory_count CLRIG_GUARDED_BY(mutex) = 0;
  std::map<uint64_t, DeviceFault> faults
      CLRIG_GUARDED_BY(mutex);  // by the serial number of their call
  Journal journal CLRIG_GUARDED_BY(mutex);
  std::string last_refusal CLRIG_GUARDED_BY(mutex);
  CallbackThread callbacks CLRIG_GUARDED_BY(mutex);
  Registry objects CLRIG_GUARDED_BY(mutex);
  VersionGate versions{options.devices, objects};
  std::shared_ptr<Platform> platform CLRIG_GUARDED_BY(mutex);
  Devices devices CLRIG_GUARDED_BY(mutex);
  bool has_lost_a_device CLRIG_GUARDED_BY(mutex) = false;
  Scheduler scheduler CLRIG_GUARDED_BY(mutex);
};

std::chrono::milliseconds PauseOf(const SimulatorOptions& options);
std::chrono::milliseconds PatienceOf(const SimulatorOptions& options);  // with a callback

// Throws std::invalid_argument for those that a Simulator cannot have.
SimulatorOptions Checked(SimulatorOptions options);

// Ends what clGetExtensionFunctionAddress began: its functions no longer look in this driver.
void ForgetExtensionFunctions(const Driver& driver);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_DRIVER_H_
