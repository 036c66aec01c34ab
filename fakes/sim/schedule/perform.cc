// Doing one command's work, and telling an observer what it cannot see for itself.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "clrig/fakes/report/thrown.h"
#include "fakes/sim/api/launch.h"
#include "fakes/sim/schedule/scheduler.h"
#include "fakes/sim/schedule/syncs.h"
#include "fakes/sim/watch/host_access.h"
#include "fakes/sim/watch/launch_findings.h"
#include "fakes/sim/watch/undefined_bytes.h"

namespace clrig::internal::sim {
namespace {

using engine::KernelFault;

bool IsReadJustOutside(const KernelFault& fault) {
  return fault.kind == KernelFault::Kind::kOutOfBounds && !fault.fails_launch;
}

// Returns the message. `exception` is what the program's own code threw, if it did.
std::string Blame(Journal& journal, const Event& command, const KernelFault& fault,
                  const std::exception_ptr& exception) {
  const Event::Work& work = *command.work;
  std::string message = MessageOf(command, fault);
  if (fault.kind == KernelFault::Kind::kEngineLimit) {
    journal.HitLimit(message);
  } else if (journal.observer && command.type == CL_COMMAND_SVM_FREE) {
    ReportCallbackThrew(journal, work.site, exception);
  } else if (!journal.observer || (!work.launch && command.type != CL_COMMAND_NATIVE_KERNEL)) {
    journal.Fail(message);
  } else {
    ReportFault(*journal.observer, command, fault);
  }
  return message;
}

void NoteOfLaunch(Journal& journal, ChoiceKind choice_kind, const Event& command) {
  const Event::Work& work = *command.work;
  journal.NoteChoice({choice_kind, command.sequence, work.site, work.record.kernel,
                      journal.observer ? journal.observer->NameOf(work.record.queue) : ""});
}

void NoteItems(Journal& journal, const Event& command, const engine::RunResult& result) {
  const Launch* const launch = command.work->launch.get();
  if (launch == nullptr || !launch->code->is_compiled || launch->range.size() == 1) return;
  NoteOfLaunch(journal, result.order_may_show ? ChoiceKind::kTellingItems : ChoiceKind::kItems,
               command);
  if (result.order_may_show && launch->order != engine::kRisingOrder)
    journal.NoteOfRun(ChoiceKind::kItemsTold);
}

void NoteSubGroups(Journal& journal, const Event& command, const engine::RunResult& result) {
  using enum engine::SubGroupUse;
  if (result.sub_group_use == kNone || !command.queue->device->profile.has_open_sub_group_size())
    return;
  const bool tells = result.sub_group_use == kTelling;
  NoteOfLaunch(journal, tells ? ChoiceKind::kTellingSubGroups : ChoiceKind::kSubGroups, command);
}

// Returns the command's status. Only a checker that `is_watching` hears of faults that fail
// nothing.
cl_int TellOfFaults(Journal& journal, CallbackThread& callbacks, const Event& command,
                    const std::vector<KernelFault>& faults, const std::exception_ptr& exception,
                    bool is_watching) {
  cl_int status = CL_COMPLETE;
  // An error comes first, so that it stands for a warning about the same line.
  for (const Severity severity : {Severity::kError, Severity::kWarning}) {
    for (const KernelFault& fault : faults) {
      if (fault.severity != severity) continue;
      if (fault.fails_launch) {
        PostNotice(callbacks, command.context, Blame(journal, command, fault, exception));
        status = CL_OUT_OF_RESOURCES;
      } else if (is_watching && fault.cause) {
        ReportUndefinedUse(*journal.observer, command, fault);
      } else if (is_watching) {
        ReportFault(*journal.observer, command, fault);
      }
    }
  }
  return status;
}

// If the launch's poison may have reached the host.
void NotePoisonUsed(Journal& journal, const Event& command, const engine::RunResult& result) {
  if (result.leaks_unset || std::ranges::any_of(result.faults, IsReadJustOutside))
    NoteOfLaunch(journal, result.leaks_unset ? ChoiceKind::kUnset : ChoiceKind::kOutside, command);
}

bool WantsFootprint(const Launch& launch) {
  return launch.request && launch.request->need != FootprintRequest::Need::kNone;
}

// Returns what the command's action has thrown.
std::exception_ptr Act(const Event::Work& work, Mutex& mutex) {
  mutex.IsHeld();
  if (work.runs_host_code) return RunUnlocked(mutex, work.action);
  try {
    work.action();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

// False if the observer has the command skipped.
bool Begin(const Event& command, DeviceObserver* observer) {
  const Event::Work& work = *command.work;
  DeviceObserver::Plan plan;
  if (observer != nullptr) plan = observer->WillRun(work.site.serial, work.awaited);
  if (plan.skips) {
    StopFollowing(command);
    return false;
  }
  WillFollow(command);
  if (observer != nullptr && work.launch) work.launch->request = std::move(plan.footprint);
  return true;
}

}  // namespace

cl_int Scheduler::Perform(Event& command) {
  Event::Work& work = *command.work;
  if (work.planned_failure < 0) return FailOnPurpose(command);
  if (!work.action) return CL_COMPLETE;
  const CommandAccess access(command, journal_.observer.get());
  const DeviceObserver* const asked = journal_.observer.get();
  const bool is_resumed = work.launch && work.launch->suspended;
  if (!is_resumed && !Begin(command, journal_.observer.get())) return CL_COMPLETE;
  if (!is_resumed && !SyncBefore(command, journal_.observer.get())) {
    PostNotice(callbacks_, command.context, "a buffer to migrate to the host is not on the device");
    return CL_INVALID_MEM_OBJECT;
  }

  const std::exception_ptr exception = Act(work, mutex_);
  engine::RunResult result =
      work.launch ? std::exchange(work.launch->result, {}) : engine::RunResult();
  if (result.moved_streams) ResumeSuspended();
  if (result.suspended && !exception) {
    work.launch->suspended = std::move(result.suspended);
    // The device may have been lost while the lock was open.
    return work.planned_failure < 0 ? FailOnPurpose(command) : CL_RUNNING;
  }
  if (exception) result.faults.push_back({KernelFault::Kind::kFailed, report::WhatOf(exception)});

  // Where its text lands among the host's and other kernels' is up to the device.
  if (!result.printed.empty()) journal_.NoteOfRun(ChoiceKind::kVisible);
  if (journal_.wants_choices()) {
    NoteItems(journal_, command, result);
    NoteSubGroups(journal_, command, result);
  }

  const auto worked = static_cast<uint64_t>(result.duration.count());
  work.duration += std::min(worked, UINT64_MAX - work.duration);

  // The observer may have left while the lock was open.
  const bool is_watched = asked != nullptr && asked == journal_.observer.get();
  Follow(command, is_watched ? journal_.observer.get() : nullptr);
  SyncAfter(command);
  if (is_watched && result.too_scattered)
    ReportTooScattered(*journal_.observer, command, *result.too_scattered);
  if (is_watched && work.launch && WantsFootprint(*work.launch))
    journal_.observer->Recorded(work.site.serial, std::move(result.footprint));

  if (journal_.wants_choices()) NotePoisonUsed(journal_, command, result);
  return TellOfFaults(journal_, callbacks_, command, result.faults, exception, is_watched);
}

}  // namespace clrig::internal::sim
