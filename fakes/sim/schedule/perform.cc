// Doing one command's work, and telling an observer what it cannot see for itself.

#include <utility>

#include "fakes/engine/pocl/pocl_engine.h"
#include "fakes/sim/schedule/scheduler.h"
#include "fakes/sim/watch/host_access.h"
#include "fakes/sim/watch/launch_findings.h"
#include "fakes/sim/watch/launch_recording.h"

namespace clrig::internal::sim {
namespace {

struct Evidence {
  std::shared_ptr<LaunchRecording> recording;
  std::vector<ReadOnlyCheck::Write> read_only_writes;
};

// Evidence that finds no room is given up, since the kernel is not to blame.
template <class Gather>
bool HasRoomTo(const Gather& gather) {
  try {
    gather();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

Evidence RunObserved(Launch& launch, bool record) {
  Evidence evidence;
  std::optional<ReadOnlyCheck> check;
  HasRoomTo([&] {
    check.emplace(launch);
    if (record) evidence.recording = LaunchRecording::Begin(launch);
  });
  launch.Run();
  const bool complete = HasRoomTo([&] {
    if (evidence.recording) evidence.recording->End();
    if (check) evidence.read_only_writes = check->Writes();
  });
  return complete ? evidence : Evidence();
}

// Returns the message.
std::string Blame(Journal& journal, const Event& command, const std::exception_ptr& exception) {
  const Event::Work& work = *command.work;
  std::string message = command.Subject() + " failed: " + MessageOf(exception);
  std::optional<size_t> overrun;
  try {
    std::rethrow_exception(exception);
  } catch (const engine::EngineLimit&) {
    journal.HitLimit(message);
    return message;
  } catch (const engine::OutOfBounds& error) {
    overrun = error.argument;
  } catch (...) {
    overrun = std::nullopt;
  }
  if (journal.observer && command.type == CL_COMMAND_SVM_FREE) {
    ReportCallbackThrew(journal, work.site, exception);
  } else if (!journal.observer || (!work.launch && command.type != CL_COMMAND_NATIVE_KERNEL)) {
    journal.Fail(message);
  } else if (overrun) {
    ReportOutOfBounds(*journal.observer, command, message, *overrun);
  } else {
    ReportFailure(*journal.observer, command, message);
  }
  return message;
}

}  // namespace

cl_int Scheduler::Perform(Event& command) {
  Event::Work& work = *command.work;
  if (work.planned_failure < 0) return FailOnPurpose(command);
  if (!work.action) return CL_COMPLETE;
  const CommandAccess access(command, journal_.observer.get());
  const DeviceObserver* const asked = journal_.observer.get();
  const DeviceObserver::Plan plan = asked != nullptr
                                        ? journal_.observer->WillRun(work.site.serial, work.awaited)
                                        : DeviceObserver::Plan::kRun;
  if (plan == DeviceObserver::Plan::kSkip) return CL_COMPLETE;

  const bool record = plan == DeviceObserver::Plan::kRecord;
  Evidence evidence;
  std::exception_ptr exception;
  if (asked != nullptr && work.launch) {
    exception = RunUnlocked(mutex_, [&] { evidence = RunObserved(*work.launch, record); });
  } else if (work.runs_host_code) {
    exception = RunUnlocked(mutex_, work.action);
  } else {
    try {
      work.action();
    } catch (...) {
      exception = std::current_exception();
    }
  }

  // Where its text lands among the host's and other kernels' is up to the device.
  if (engine::TakeKernelPrinted()) journal_.NoteOfRun(ChoiceKind::kVisible);

  // The observer may have left while the lock was open.
  if (asked != nullptr && asked == journal_.observer.get()) {
    for (const ReadOnlyCheck::Write& write : evidence.read_only_writes)
      ReportReadOnlyWritten(*journal_.observer, command, write);
    if (record) journal_.observer->Recorded(work.site.serial, std::move(evidence.recording));
  }
  if (!exception) return CL_COMPLETE;
  PostNotice(callbacks_, command.context, Blame(journal_, command, exception));
  return CL_OUT_OF_RESOURCES;
}

}  // namespace clrig::internal::sim
