#include "clrig/fakes/sim/simulator.h"

#include <new>
#include <stdexcept>
#include <type_traits>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/printable.h"
#include "clrig/fakes/model/call_result.h"
#include "fakes/sim/api/driver.h"

namespace clrig {
namespace {

using internal::CallArguments;
using internal::Refusal;
using internal::sim::Driver;

// Runs an entry point under the driver's lock. Returns its refusal's code, if it throws one.
cl_int Enter(Driver& driver, const CallArguments& entry, void (*run)(void*), void* call) {
  const internal::Lock lock(driver.mutex);
  cl_int code = CL_SUCCESS;
  const auto refuse = [&](const Refusal& refusal) CLRIG_REQUIRES(driver.mutex) {
    code = refusal.code;
    driver.last_refusal = Error(entry.info().name, code, refusal.cause).what();
    if (driver.journal.observer) driver.journal.observer->Refused(refusal);
  };
  try {
    driver.RequireNotLost(entry);
    driver.versions.Admit(entry);
    run(call);
  } catch (const Refusal& refusal) {
    refuse(refusal);
  } catch (const std::bad_alloc&) {
    refuse({CL_OUT_OF_HOST_MEMORY, "the simulator is out of memory"});
  }
  driver.scheduler.BeforeReturning();
  return code;
}

template <class Call>
cl_int Enter(Driver& driver, const CallArguments& entry, Call call) {
  return Enter(driver, entry, [](void* erased) { (*static_cast<Call*>(erased))(); }, &call);
}

// One instance serves all entry points of the same type.
template <class Result, class... Args>
auto Answer(Driver& driver, internal::Function function, Result (Driver::*member)(Args...)) {
  return [&driver, function, member](Args... args) -> Result {
    const CallArguments entry(function, args...);
    if constexpr (std::is_void_v<Result>) {
      Enter(driver, entry, [&] { (driver.*member)(args...); });
    } else {
      // First, because clLinkProgram returns both an object and an error.
      auto result = internal::ResultFor<Result>(CL_SUCCESS, args...);
      const cl_int code = Enter(driver, entry, [&] { result = (driver.*member)(args...); });
      return code == CL_SUCCESS ? result : internal::ResultFor<Result>(code, args...);
    }
  };
}

}  // namespace

const Profile& internal::UnnamedDevice() {
  static const auto* const device = new Profile(Profile().WithZeroCopy(Profile().zero_copy()));
  return *device;
}

Simulator::Simulator() : Simulator(SimulatorOptions()) {}

Simulator::Simulator(SimulatorOptions options)
    : driver_(std::make_unique<Driver>(*this, internal::sim::Checked(std::move(options)))) {}

Simulator::~Simulator() {
  Stop();
  for (const std::string& failure : TakeFailures()) internal::Say(failure);
}

void Simulator::Define(std::string name, internal::engine::KernelCode code, KernelOptions options) {
  code.name = std::move(name);
  code.options = std::move(options);
  driver_->bodies.Define(std::move(code));
}

void Simulator::DefineBinary(std::span<const std::byte> binary, std::vector<std::string> kernels) {
  driver_->bodies.DefineBinary(binary, std::move(kernels));
}

void Simulator::LoseDevice(size_t index) {
  const internal::Lock lock(driver_->mutex);
  if (index >= driver_->devices.size())
    throw std::invalid_argument("the Simulator has no device " + std::to_string(index));
  driver_->Lose(*driver_->devices[index]);
  driver_->scheduler.BeforeReturning();
}

std::vector<CommandRecord> Simulator::History() const {
  const internal::Lock lock(driver_->mutex);
  return {driver_->journal.history().begin(), driver_->journal.history().end()};
}

std::vector<CommandRecord> Simulator::Launches() const {
  std::vector<CommandRecord> launches = History();
  std::erase_if(launches, [](const CommandRecord& record) { return record.kernel.empty(); });
  return launches;
}

std::vector<std::string> Simulator::TakeFailures() {
  const internal::Lock lock(driver_->mutex);
  return driver_->journal.TakeFailures();
}

std::string Simulator::LastRefusal() const {
  const internal::Lock lock(driver_->mutex);
  return driver_->last_refusal;
}

std::vector<std::string> Simulator::HeldObjects() const {
  const internal::Lock lock(driver_->mutex);
  return driver_->objects.DescribeHeld();
}

bool Simulator::PauseRanOut() const {
  const internal::Lock lock(driver_->mutex);
  return driver_->journal.pause_ran_out();
}

const SimulatorOptions& Simulator::options() const { return driver_->options; }

#define CLRIG_DEFINE(Result, name, parameters, arguments)                       \
  Result Simulator::name parameters {                                           \
    return Answer(*driver_, internal::Function::name, &Driver::name) arguments; \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig
