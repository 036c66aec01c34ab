// What a simulated device tells anyone who subscribes, as it happens, so that a crash cannot lose
// it. Unlike a DeviceObserver, a listener has no say in the run.

#ifndef CLRIG_FAKES_DEVICE_DEVICE_LISTENER_H_
#define CLRIG_FAKES_DEVICE_DEVICE_LISTENER_H_

#include <chrono>
#include <cstdint>
#include <string>

#include "clrig/fakes/report/call_scope.h"
#include "clrig/runtime/opencl.h"

namespace clrig::internal {

enum class ChoiceKind : uint8_t {
  // A command that its call does not wait for.
  kRead,
  kMap,
  kWrite,
  kOnHostMemory,  // any other that may touch memory which the host can see
  kOnDevice,

  kMargin,   // a map, blocking or not, whose region has poison around it
  kOutside,  // a launch that has read just outside some memory, and got poison
  kUnset,    // one that has also, or only, passed on the poison of its private or local memory

  // A compiled launch with several work-items. The second is one whose results or text may depend
  // on their order although it is correct.
  kItems,
  kTellingItems,

  // A launch with sub-group functions, on a device that leaves their size open. The second is one
  // whose results may depend on the size although it is correct.
  kSubGroups,
  kTellingSubGroups,

  // A memory object that is used.
  kCopiedHostPtr,
  kInPlaceHostPtr,
  kHostCopy,   // it has one on the host that only commands bring up to date
  kUnwritten,  // it may be read before it is written

  // Of the run as a whole.
  kChoice,     // there are more orders than the earliest and the latest
  kVisible,    // a correct program can tell schedules apart: by polls, times, callbacks or threads
  kItemsTold,  // a launch of kTellingItems has run in another order than the rising one
  kSubGroupsAsked,  // the host has asked a kernel about its sub-groups
};

// Something in a run that could turn out otherwise under another schedule, and the call behind it.
struct Choice {
  ChoiceKind choice_kind;
  uint64_t number = 0;  // as an Amendment counts
  report::Site site{};
  std::string name{};   // of the memory object or the kernel, if it is known
  std::string queue{};  // likewise
};

struct EndedCommand {
  uint64_t call;  // the serial number of the one that enqueued it
  bool is_launch;
  cl_int status;
  std::chrono::nanoseconds duration;  // in virtual time
};

// Its members are called under the device's lock, so they must not call the device.
class DeviceListener {
 public:
  virtual ~DeviceListener() = default;

  virtual void Ended(const EndedCommand& /*command*/) {}

  // The program's fault that no checker has taken, and a shortcoming of clrig's own.
  virtual void Failed(const std::string& /*message*/) {}
  virtual void HitLimit(const std::string& /*message*/) {}

  // Once: real time has had a say in the run.
  virtual void PauseRanOut() {}

  // Choices cost a stack trace each, so they are made only if a listener says yes as it subscribes.
  virtual bool WantsChoices() const { return false; }
  virtual void Chose(const Choice& /*choice*/) {}
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_DEVICE_DEVICE_LISTENER_H_
