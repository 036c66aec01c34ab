#include "clrig/fakes/sim/simulator.h"

#include <mutex>
#include <new>
#include <stdexcept>
#include <type_traits>

#include "clrig/fakes/base/printable.h"
#include "fakes/sim/api/driver.h"

namespace clrig {
namespace {

using internal::Refusal;
using internal::sim::Driver;

// The parameter through which a call that returns an object returns its code.
cl_int* ErrcodeOf() { return nullptr; }

template <class First, class... Rest>
cl_int* ErrcodeOf([[maybe_unused]] First first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0 && std::is_same_v<First, cl_int*>) {
    return first;
  } else {
    return ErrcodeOf(rest...);
  }
}

// What a call is about: its first argument, or the first event that it waits for.
const void* SubjectOf() { return nullptr; }

const void* SubjectOf(cl_uint count, const cl_event* events) {
  return count > 0 && events != nullptr ? *events : nullptr;
}

template <class First, class... Rest>
const void* SubjectOf([[maybe_unused]] First first, Rest... /*rest*/) {
  if constexpr (std::is_pointer_v<First>) {
    return first;
  } else {
    return nullptr;
  }
}

struct Entry {
  const char* function;
  const void* subject;
};

// Runs an entry point under the driver's lock. Returns its refusal's code, if it throws one.
cl_int Enter(Driver& driver, Entry entry, void (*run)(void*), void* call) {
  const std::lock_guard lock(driver.mutex);
  cl_int code = CL_SUCCESS;
  const auto refuse = [&](const Refusal& refusal) {
    code = refusal.code;
    driver.last_refusal = Error(entry.function, code, refusal.cause).what();
    if (driver.journal.observer) driver.journal.observer->Refused(refusal);
  };
  try {
    driver.RequireNotLost(entry.function, entry.subject);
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
cl_int Enter(Driver& driver, Entry entry, Call call) {
  return Enter(driver, entry, [](void* erased) { (*static_cast<Call*>(erased))(); }, &call);
}

template <class Result, class Call>
Result Answer(Driver& driver, Entry entry, cl_int* errcode_ret, Call call) {
  if constexpr (std::is_void_v<Result>) {
    Enter(driver, entry, call);
  } else {
    // First, because clLinkProgram returns both an object and an error.
    if (errcode_ret != nullptr) *errcode_ret = CL_SUCCESS;
    Result result{};
    const cl_int code = Enter(driver, entry, [&] { result = call(); });
    if (code == CL_SUCCESS) return result;
    if (errcode_ret != nullptr) *errcode_ret = code;
    if constexpr (std::is_same_v<Result, cl_int>) result = code;
    return result;
  }
}

SimulatorOptions Checked(SimulatorOptions options) {
  if (options.devices.empty()) throw std::invalid_argument("a Simulator needs at least one device");
  if (options.pause.count() <= 0)
    throw std::invalid_argument("a Simulator's pause must be positive");
  if (options.kernel_time_limit.count() < 0)
    throw std::invalid_argument("a Simulator's kernel time limit cannot be negative");
  return options;
}

}  // namespace

Simulator::Simulator() : Simulator(SimulatorOptions()) {}

Simulator::Simulator(SimulatorOptions options)
    : driver_(std::make_unique<Driver>(*this, Checked(std::move(options)))) {}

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
  const std::lock_guard lock(driver_->mutex);
  if (index >= driver_->devices.size())
    throw std::invalid_argument("the Simulator has no device " + std::to_string(index));
  driver_->Lose(*driver_->devices[index]);
  driver_->scheduler.BeforeReturning();
}

std::vector<CommandRecord> Simulator::History() const {
  const std::lock_guard lock(driver_->mutex);
  return {driver_->journal.history().begin(), driver_->journal.history().end()};
}

std::vector<CommandRecord> Simulator::Launches() const {
  std::vector<CommandRecord> launches = History();
  std::erase_if(launches, [](const CommandRecord& record) { return record.kernel.empty(); });
  return launches;
}

std::vector<std::string> Simulator::TakeFailures() {
  const std::lock_guard lock(driver_->mutex);
  return driver_->journal.TakeFailures();
}

std::string Simulator::LastRefusal() const {
  const std::lock_guard lock(driver_->mutex);
  return driver_->last_refusal;
}

std::vector<std::string> Simulator::HeldObjects() const {
  const std::lock_guard lock(driver_->mutex);
  return driver_->objects.DescribeHeld();
}

bool Simulator::PauseRanOut() const {
  const std::lock_guard lock(driver_->mutex);
  return driver_->journal.pause_ran_out();
}

const SimulatorOptions& Simulator::options() const { return driver_->options; }

#define CLRIG_DEFINE(Result, name, parameters, arguments)                                    \
  Result Simulator::name parameters {                                                        \
    return Answer<Result>(*driver_, {#name, SubjectOf arguments}, ErrcodeOf arguments, [&] { \
      [&](auto... given) { driver_->versions.Admit(#name, given...); } arguments;            \
      return driver_->name arguments;                                                        \
    });                                                                                      \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig
