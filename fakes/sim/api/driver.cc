#include "fakes/sim/api/driver.h"

#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal::sim {

// A longer one, such as milliseconds::max(), would overflow the clock and run out at once.
std::chrono::milliseconds PauseOf(const SimulatorOptions& options) {
  return std::min<std::chrono::milliseconds>(options.pause, std::chrono::years(1));
}

std::chrono::milliseconds PatienceOf(const SimulatorOptions& options) {
  constexpr int kPauses = 20;
  return kPauses * PauseOf(options);
}

SimulatorOptions Checked(SimulatorOptions options) {
  if (options.devices.empty()) throw std::invalid_argument("a Simulator needs at least one device");
  if (options.pause.count() <= 0)
    throw std::invalid_argument("a Simulator's pause must be positive");
  if (options.kernel_time_limit.count() < 0)
    throw std::invalid_argument("a Simulator's kernel time limit cannot be negative");
  return options;
}

Driver::Driver(Api& api, SimulatorOptions simulator_options)
    : table(api),
      options(std::move(simulator_options)),
      poison(options.poison),
      journal(options.history_limit),
      callbacks(mutex, journal, PatienceOf(options)),
      platform(std::make_shared<Platform>()),
      scheduler(mutex, objects, journal, callbacks, options.schedule, PauseOf(options),
                options.kernel_time_limit) {
  objects.Pin(*platform);
  const Lock lock(mutex);
  SetUpDevices();
}

void Driver::SetUpDevices() {
  devices.resize(options.devices.size());
  for (size_t i = 0; i < devices.size(); ++i) {
    if (!devices[i]) objects.Pin(*(devices[i] = std::make_shared<Device>()));
    Device& device = *devices[i];
    device.profile = options.devices[i];
    for (const Amendment& amendment : AmendmentsOf(options.schedule)) {
      if (amendment.kind == Amendment::Kind::kSubGroupSize &&
          options.devices[i].has_open_sub_group_size())
        device.profile = device.profile.WithSubGroupSize(static_cast<cl_uint>(amendment.value));
    }
    device.compute_units = device.profile.Get<CL_DEVICE_MAX_COMPUTE_UNITS>();
    device.budget.capacity = device.profile.Get<CL_DEVICE_GLOBAL_MEM_SIZE>();
    device.available = true;
  }
}

Driver::~Driver() {
  scheduler.DropPending();
  objects.ReleaseAll();
}

const DeviceFault* Driver::FindFault(DeviceFault::Kind kind) const {
  if (faults.empty()) return nullptr;
  const auto found = faults.find(report::CallScope::CurrentSerial());
  return found != faults.end() && found->second.kind == kind ? &found->second : nullptr;
}

std::optional<DeviceFault> Driver::TakeFault(DeviceFault::Kind kind) {
  if (FindFault(kind) == nullptr) return std::nullopt;
  return std::move(faults.extract(report::CallScope::CurrentSerial()).mapped());
}

engine::Poison& Driver::PoisonOf(uint64_t number, Amendment::Kind kind) {
  for (const Amendment& amendment : std::views::reverse(AmendmentsOf(options.schedule))) {
    if (amendment.kind != kind || !amendment.numbers.Contains(number)) continue;
    if (!amendment.poison) break;
    return other_poisons.try_emplace(*amendment.poison, *amendment.poison).first->second;
  }
  return poison;
}

uint64_t Driver::ItemOrderOf(uint64_t command) const {
  const Schedule& schedule = options.schedule;
  for (const Amendment& amendment : std::views::reverse(AmendmentsOf(schedule))) {
    if (!amendment.numbers.Contains(command)) continue;
    if (amendment.kind == Amendment::Kind::kRisingItems) return engine::kRisingOrder;
    if (amendment.kind == Amendment::Kind::kFallingItems) return engine::kFallingOrder;
    if (amendment.kind == Amendment::Kind::kShuffledItems)
      return engine::ShuffledOrder(amendment.value, command);
  }
  return schedule.kind() == Schedule::Kind::kSeeded
             ? engine::ShuffledOrder(schedule.seed(), command)
             : engine::kRisingOrder;
}

bool Driver::IsInPlace(uint64_t number, const Context& context) const {
  for (const Amendment& amendment : std::views::reverse(AmendmentsOf(options.schedule))) {
    if (!amendment.numbers.Contains(number)) continue;
    if (amendment.kind == Amendment::Kind::kZeroCopy) return true;
    if (amendment.kind == Amendment::Kind::kDiscrete) return false;
  }
  return context.IsZeroCopy();
}

void Driver::Charge(engine::Storage& storage, Device& device) {
  engine::Budget& budget = device.Root().budget;
  if (storage.ChargeTo(budget)) return;
  // Memory that the host has released may be waiting only for commands that ran late.
  scheduler.RunAll();
  if (storage.ChargeTo(budget)) return;
  Refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE,
         Count(storage.size(), "byte") + " do not fit: " + std::to_string(budget.used) +
             " of CL_DEVICE_GLOBAL_MEM_SIZE, " + std::to_string(budget.capacity) + ", are in use");
}

void Driver::ChargeIfPlaced(engine::Storage& storage, const Context& context) {
  Device& first = context.devices.front()->Root();
  if (!context.AnyDevice([&](Device& device) { return &device.Root() != &first; }))
    Charge(storage, first);
}

}  // namespace clrig::internal::sim
