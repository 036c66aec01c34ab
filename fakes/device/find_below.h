// How a wrapper finds the device or the checker, however many other wrappers lie between.
//
//   if (DeviceControl* const device = FindBelow<DeviceControl>(target)) device->Subscribe(*this);

#ifndef CLRIG_FAKES_DEVICE_FIND_BELOW_H_
#define CLRIG_FAKES_DEVICE_FIND_BELOW_H_

#include "clrig/runtime/forwarding_api.h"

namespace clrig::internal {

// The first that is a Control, of `table` and those that it forwards to. Null if there is none.
template <class Control>
Control* FindBelow(Api& table) {
  if (auto* const control = dynamic_cast<Control*>(&table)) return control;
  const auto* const wrapper = dynamic_cast<ForwardingApi*>(&table);
  return wrapper == nullptr ? nullptr : FindBelow<Control>(wrapper->target());
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_DEVICE_FIND_BELOW_H_
