// Turns calls, and what the driver tells of commands, into records.

#ifndef CLRIG_FAKES_TRACE_INTERNAL_RECORDER_H_
#define CLRIG_FAKES_TRACE_INTERNAL_RECORDER_H_

#include <cstdint>
#include <map>
#include <string>
#include <thread>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/device/device_control.h"
#include "clrig/fakes/model/call_arguments.h"
#include "clrig/fakes/trace/log.h"
#include "clrig/runtime/api.h"
#include "fakes/trace/internal/objects.h"

namespace clrig::internal::trace {

// Thread-safe. It never polls, sets a callback or retains, since those would change the run.
class Recorder final : DeviceListener {
 public:
  Recorder(Api& driver, Log& log);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() override;

  // Both within the call's CallScope. `made` is the pointer that it returns, if any.
  void Begin(const CallArguments& arguments);
  void End(const CallArguments& arguments, cl_int result, const void* made);

 private:
  void Ended(const EndedCommand& command) override;

  // These need the mutex.
  uint64_t Now() CLRIG_REQUIRES(mutex_);
  std::string Describe(const CallArguments& arguments) CLRIG_REQUIRES(mutex_);
  void NoteSuccess(const CallArguments& arguments, const void* made, Returned& returned)
      CLRIG_REQUIRES(mutex_);
  void NoteSeenToEnd(const void* event) CLRIG_REQUIRES(mutex_);

  // These call the driver, so they must not hold it.
  void NoteCreation(const CallArguments& arguments, const void* made);
  void Measure(cl_event event, bool has_ended);

  Api& driver_;
  DeviceControl* const device_;  // if the driver is simulated
  Log& log_;

  Mutex mutex_;  //  taken under the simulator's
  Objects objects_ CLRIG_GUARDED_BY(mutex_);
  std::map<std::thread::id, uint32_t> threads_ CLRIG_GUARDED_BY(mutex_);
  uint64_t virtual_time_ CLRIG_GUARDED_BY(mutex_) = 0;
};

}  // namespace clrig::internal::trace

#endif  // CLRIG_FAKES_TRACE_INTERNAL_RECORDER_H_
