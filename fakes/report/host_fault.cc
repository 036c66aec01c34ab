#include "clrig/fakes/report/host_fault.h"

#include <execinfo.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "clrig/fakes/report/call_stack.h"

namespace clrig::internal::report {

Finding::Call CallOf(const HostFault& fault) {
  using Access = HostFault::Access;
  std::array<void*, 48> buffer{};
  const std::span stack(buffer.data(),
                        static_cast<size_t>(backtrace(buffer.data(), buffer.size())));
  auto frame = std::ranges::find(stack, fault.instruction,
                                 [](void* at) { return reinterpret_cast<uintptr_t>(at); });
  Finding::Call call{.role = fault.access == Access::kStore  ? "written by"
                             : fault.access == Access::kLoad ? "read by"
                                                             : "used by"};
  if (!fault.is_return_address && fault.instruction != 0) {
    call.stack.push_back({.address = fault.instruction});
    if (frame != stack.end()) ++frame;
  } else if (frame == stack.end()) {
    frame = stack.begin();
  }
  for (; frame != stack.end(); ++frame)
    call.stack.push_back({.address = reinterpret_cast<uintptr_t>(*frame) - 1});
  const CallStack caller = CallStack::CaptureCaller();
  for (Finding::Frame& line : caller.Frames()) call.stack.push_back(std::move(line));
  call.test = caller.test();
  return call;
}

}  // namespace clrig::internal::report
