// A whole OpenCL 3.0 platform that needs no driver: deterministic, and as unforgiving as the
// specification allows.
//
//   clrig::Simulator simulator;
//   simulator.DefineKernel("twice", [](std::span<float> values) {
//     for (float& value : values) value *= 2;
//   });
//   RunApplication(simulator);

#ifndef CLRIG_FAKES_SIM_SIMULATOR_H_
#define CLRIG_FAKES_SIM_SIMULATOR_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clrig/fakes/device/device_control.h"
#include "clrig/fakes/engine/kernel_engine.h"  // IWYU pragma: export
#include "clrig/fakes/engine/stand_in.h"       // IWYU pragma: export
#include "clrig/fakes/sim/history.h"
#include "clrig/fakes/sim/internal/body_signature.h"
#include "clrig/fakes/sim/kernel_body.h"
#include "clrig/fakes/sim/profile/profile.h"
#include "clrig/fakes/sim/schedule.h"
#include "clrig/runtime/api.h"

namespace clrig {
namespace internal::sim {

struct Driver;
class Handover;

}  // namespace internal::sim

namespace internal {

// Profile(), but with data of its own, so that a Rig can tell that nobody has chosen it.
const Profile& UnnamedDevice();

}  // namespace internal

struct SimulatorOptions {
  // At least one. The first of the newest version also describes the platform.
  std::vector<Profile> devices = {internal::UnnamedDevice()};

  Schedule schedule{};

  // What new device memory holds, repeated. The default is a NaN as a float and as a double.
  uint32_t poison = 0xFFFA5A5A;

  // The real time after which a host that makes no progress is taken to be asleep, waiting for a
  // callback. See Simulator::PauseRanOut.
  std::chrono::milliseconds pause{25};

  // How many of the latest commands History keeps.
  size_t history_limit = 10'000;

  KernelEngine engine = KernelEngine::kAutomatic;

  // The real time after which a compiled kernel is stopped and its command fails. Zero for none.
  std::chrono::milliseconds kernel_time_limit = std::chrono::minutes(1);

  // Spreads a compiled kernel's work-groups over all cores. One with a race may then not repeat.
  bool all_cores = false;

  // Off, compiled kernels run faster, but nothing sees their accesses: a bad store may land, and a
  // checker can only warn of their races.
  bool check_kernels = true;

  // Binaries that take the place of others, such as a real bitstream's, when a host loads those.
  std::vector<StandIn> stand_ins{};
};

// Thread-safe. Simulators share nothing, and one refuses another's handles. But the platform and
// devices of one that has ended stand for those of the next.
class Simulator final : public Api, public internal::DeviceControl {
 public:
  Simulator();

  // Throws std::invalid_argument if there is no device, or a time is out of range.
  explicit Simulator(SimulatorOptions options);

  // Drops the commands that have not run, and prints the failures that nobody took.
  ~Simulator() override;

  // Gives `name` a C++ body, in every program that has such a kernel; see kernel_body.h. A program
  // whose source declares no kernel has them all. Kernel objects keep the body they were made with.
  template <class Body>
  void DefineKernel(std::string name, Body body, KernelOptions options = {}) {
    Define(std::move(name), internal::sim::CodeOf(std::move(body)), std::move(options));
  }

  // Makes clCreateProgramWithBinary accept these bytes, as an executable with the named kernels,
  // or with all of them if none is named.
  void DefineBinary(std::span<const std::byte> binary, std::vector<std::string> kernels = {});
  void DefineBinary(std::string_view binary, std::vector<std::string> kernels = {}) {
    DefineBinary(std::as_bytes(std::span(binary)), std::move(kernels));
  }

  // As when options().devices[index] is reset; see Fault::LosingTheDevice. Throws
  // std::invalid_argument if there is no such device.
  void LoseDevice(size_t index = 0);

  // The commands that have ended, in the order in which they did; or just the kernel launches.
  std::vector<CommandRecord> History() const;
  std::vector<CommandRecord> Launches() const;

  // What should fail a test: a body that threw or wrote past its buffer, a callback that threw, a
  // kernel without a body. Each is returned once. A Rig reports them to GoogleTest.
  std::vector<std::string> TakeFailures() override;

  // The latest call that returned an error, and why; empty if there was none.
  std::string LastRefusal() const;

  // The objects that the host has not released, oldest first: "buffer of 4096 bytes".
  std::vector<std::string> HeldObjects() const;

  // Whether real time has had a say, so that the same schedule may not repeat this run: flushed
  // work ran because the host seemed asleep, or a callback kept the host waiting.
  bool PauseRanOut() const;

  const SimulatorOptions& options() const;

#define CLRIG_DECLARE(Result, name, parameters, arguments) Result name parameters override;
  CLRIG_ENTRY_POINTS(CLRIG_DECLARE)
#undef CLRIG_DECLARE

 private:
  friend class internal::sim::Handover;

  // For clrig's own wrappers, in device_control.cc.
  void Observe(std::shared_ptr<internal::DeviceObserver> observer) override;
  void Subscribe(internal::DeviceListener& listener) override;
  void Unsubscribe(internal::DeviceListener& listener) override;
  internal::KernelDescription Describe(cl_kernel raw) const override;
  internal::VariablesDescription VariablesOf(cl_kernel raw, cl_device_id on) const override;
  std::string ObstacleTo(cl_program raw, const char* build_options) const override;
  void CompileOffline(cl_context raw) override;
  bool WorksOnCopy(cl_mem raw) const override;
  internal::Copies CopiesOf(cl_mem raw) const override;
  uint32_t poison() const override;
  void CheckMappedRegions() override;
  bool RunPendingWork() override;
  void Reschedule(const Schedule& schedule) override;
  void Inject(uint64_t call, internal::DeviceFault fault) override;
  void Withdraw(uint64_t call) override;
  void Stop() override;

  void Define(std::string name, internal::engine::KernelCode code, KernelOptions options);

  std::unique_ptr<internal::sim::Driver> driver_;
};

}  // namespace clrig

#endif  // CLRIG_FAKES_SIM_SIMULATOR_H_
