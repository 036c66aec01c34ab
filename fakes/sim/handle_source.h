// A simulator's handles, also for one that stands behind an ICD loader.

#ifndef CLRIG_FAKES_SIM_HANDLE_SOURCE_H_
#define CLRIG_FAKES_SIM_HANDLE_SOURCE_H_

#include <cstddef>
#include <cstdint>

namespace clrig::internal::sim {

// Without a source, handles count up from here. That is far from small numbers and from real
// addresses, so that neither is mistaken for a handle.
inline constexpr uintptr_t kFirstNumber = 0xC1'0000'0000'0000;

inline bool IsNumber(uintptr_t handle) { return handle >> 48U == kFirstNumber >> 48U; }

// Makes handles that an ICD loader may dereference. Each is higher than the last.
class HandleSource {
 public:
  virtual ~HandleSource() = default;

  // For the platform and the root devices, in their order.
  virtual void* Pinned(size_t index) = 0;
  virtual void* Fresh() = 0;
};

// For a process that has one simulator at a time, before the first. `source` must never end.
void TakeHandlesFrom(HandleSource& source);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_HANDLE_SOURCE_H_
