// What in a run could turn out otherwise under another schedule, and the call behind each thing.

#ifndef CLRIG_FAKES_DEVICE_CHOICE_LOG_H_
#define CLRIG_FAKES_DEVICE_CHOICE_LOG_H_

#include <cstdint>
#include <functional>
#include <string>

#include "clrig/fakes/report/call_scope.h"

namespace clrig::internal {

enum class ChoiceKind : uint8_t {
  // A command that its call does not wait for.
  kRead,
  kMap,
  kWrite,
  kOnHostMemory,  // any other that may touch memory which the host can see
  kOnDevice,

  // A memory object that is used.
  kCopiedHostPtr,
  kInPlaceHostPtr,
  kUnwritten,  // it may be read before it is written

  // Of the run as a whole.
  kChoice,   // there are more orders than the earliest and the latest
  kVisible,  // a correct program can tell schedules apart: by polls, times, callbacks or threads
};

// Needs the driver's lock.
class ChoiceLog {
 public:
  struct Entry {
    ChoiceKind choice_kind;
    uint64_t number = 0;  // as an Amendment counts
    report::Site site{};
    std::string name{};   // of the memory object or the kernel, if it is known
    std::string queue{};  // likewise
  };

  // For what holds of the whole run. The listener hears each once.
  void Note(ChoiceKind choice_kind) {
    const unsigned bit = 1U << static_cast<unsigned>(choice_kind);
    if (!listener || (noted_ & bit) != 0) return;
    noted_ |= bit;
    listener({choice_kind});
  }

  // To be set before the first call. It must not call the simulator.
  std::function<void(const Entry&)> listener;

 private:
  unsigned noted_ = 0;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_DEVICE_CHOICE_LOG_H_
