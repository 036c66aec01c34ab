// What clrig's own wrappers and runners tell a Checker. FindBelow<CheckerControl> finds it.

#ifndef CLRIG_FAKES_CHECK_CHECKER_CONTROL_H_
#define CLRIG_FAKES_CHECK_CHECKER_CONTROL_H_

#include <vector>

#include "clrig/fakes/device/device_control.h"
#include "clrig/fakes/report/finding.h"

namespace clrig::internal::check {

// Thread-safe.
class CheckerControl {
 public:
  // What a call that is made to fail keeps the host from doing.
  enum class Omission { kNothing, kRelease, kUnmap, kUserEventStatus };

  virtual ~CheckerControl() = default;

  // The one that it observes, and so would not blame the host for a fault in. May be null.
  virtual DeviceControl* device() const = 0;

  // The current call fails on purpose. That is no mistake of the host's, and neither is what it
  // omits to do to `handle`.
  virtual void Excuse(Omission omission, const void* handle) = 0;

  // Looks for what only a later call would show, in case the program makes none. Not in a call.
  virtual void CheckMappedMemory() = 0;

  // Hands the sink what it has yet to judge.
  virtual void Settle() = 0;

  // For an interpreter between two scripts, whose calls all come from the same stacks.
  virtual void StartAnew() = 0;

  // The objects and SVM allocations that the program has made and not released.
  virtual std::vector<const void*> Held() = 0;

  // One of those no longer counts as a leak. Returns that leak, with raw frames.
  virtual Finding SetAside(const void* handle) = 0;

  // Between two tests that share objects: no command is pending any more, and it starts anew.
  virtual void EndTest() = 0;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_CHECKER_CONTROL_H_
