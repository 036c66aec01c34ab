#include "fakes/gtest/internal/real_driver.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "clrig/fakes/base/words.h"
#include "clrig/fakes/model/call_result.h"
#include "clrig/fakes/pocl/cache_folder.h"
#include "clrig/fakes/pocl/pocl_api.h"
#include "clrig/fakes/sim/handle_source.h"
#include "clrig/runtime/internal/check.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/system_api.h"

namespace clrig::internal {
namespace {

std::unique_ptr<Api> OpenDriver(Backend backend) {
  if (backend == Backend::kPocl) return std::make_unique<PoclApi>();
  // The loader may have POCL among its drivers.
  PreparePoclForSandbox();
  GivePoclACache();
  return std::make_unique<SystemApi>();
}

std::string NameOfDevice(const Device& device) {
  return "device " + Quoted(device.Info<CL_DEVICE_NAME>()) + " of platform " +
         Quoted(device.GetPlatform().Info<CL_PLATFORM_NAME>());
}

bool HasSimulatorsHandle(const CallArguments& call) {
  for (Position position = 0; position < call.info().parameter_count; ++position) {
    const ParameterInfo& parameter = call.info().slots[position];
    if (parameter.handle == HandleType::kNone) continue;
    if (sim::IsNumber(call.Get<uintptr_t>(position))) return true;
    if (parameter.direction == ParameterInfo::Direction::kIn &&
        std::ranges::any_of(call.List<uintptr_t>(position), sim::IsNumber))
      return true;
  }
  if (call.info().makes != HandleType::kContext) return false;
  for (const auto* list = call.Get<const uintptr_t*>(0); list != nullptr && *list != 0; list += 2) {
    if (sim::IsNumber(list[1])) return true;
  }
  return false;
}

}  // namespace

RealDriver::RealDriver(Backend backend) : RealDriver(OpenDriver(backend)) {}

RealDriver::RealDriver(std::unique_ptr<Api> driver)
    : ForwardingApi(*driver), driver_(std::move(driver)) {
  latest_ = "no queue was made; the first is " + NameOfDevice(FindDevices(*driver_).front());
  for (const Platform& platform : Platform::All(*driver_)) {
    roots_.push_back(platform.get());
    for (const Device& device : platform.Devices()) roots_.push_back(device.get());
  }
}

std::string RealDriver::TakeDevices() {
  const Lock lock(mutex_);
  if (!used_.empty()) latest_ = Join(std::vector(used_.begin(), used_.end()), " and ");
  used_.clear();
  return latest_;
}

bool RealDriver::Admits(const CallArguments& call) {
  if (HasSimulatorsHandle(call)) return false;
  if (call.info().makes != HandleType::kQueue) return true;
  // Of a device that is not valid, the call itself tells.
  Quietly([&] {
    std::string name = NameOfDevice(Device(*driver_, call.Get<cl_device_id>(1)));
    const Lock lock(mutex_);
    used_.insert(std::move(name));
  });
  return true;
}

#define CLRIG_DEFINE(Result, name, parameters, arguments)                                       \
  Result RealDriver::name parameters {                                                          \
    if (Admits(CallArguments::Of(Function::name) arguments)) return driver_->name arguments;    \
    return [](auto... args) { return ResultFor<Result>(CL_INVALID_VALUE, args...); } arguments; \
  }
CLRIG_ENTRY_POINTS(CLRIG_DEFINE)
#undef CLRIG_DEFINE

}  // namespace clrig::internal
