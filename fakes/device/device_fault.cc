#include "clrig/fakes/device/device_fault.h"

#include <utility>

#include "clrig/fakes/report/call_scope.h"

namespace clrig::internal {
namespace {

constinit thread_local ScopedDeviceFault* innermost = nullptr;

}  // namespace

ScopedDeviceFault::ScopedDeviceFault(DeviceFault device_fault)
    : device_fault_(std::move(device_fault)),
      call_(report::CallScope::CurrentSerial()),
      outer_(innermost) {
  innermost = this;
}

ScopedDeviceFault::~ScopedDeviceFault() { innermost = outer_; }

const DeviceFault* ScopedDeviceFault::Find(DeviceFault::Kind kind) {
  const bool applies = innermost != nullptr && innermost->device_fault_.kind == kind &&
                       innermost->call_ == report::CallScope::CurrentSerial();
  return applies ? &innermost->device_fault_ : nullptr;
}

const DeviceFault* ScopedDeviceFault::Take(DeviceFault::Kind kind) {
  const DeviceFault* const device_fault = Find(kind);
  return device_fault == nullptr || std::exchange(innermost->taken_, true) ? nullptr : device_fault;
}

}  // namespace clrig::internal
