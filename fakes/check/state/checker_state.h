// All that one checker knows, and the families of rules that keep it.

#ifndef CLRIG_FAKES_CHECK_STATE_CHECKER_STATE_H_
#define CLRIG_FAKES_CHECK_STATE_CHECKER_STATE_H_

#include <chrono>
#include <map>
#include <memory>
#include <thread>
#include <unordered_map>

#include "clrig/fakes/base/mutex.h"
#include "fakes/check/calls/device_facts.h"
#include "fakes/check/rules/deadlocks.h"
#include "fakes/check/rules/host_pointers.h"
#include "fakes/check/rules/kernel_threads.h"
#include "fakes/check/rules/lifetimes.h"
#include "fakes/check/rules/limits.h"
#include "fakes/check/rules/mappings.h"
#include "fakes/check/rules/migrations.h"
#include "fakes/check/rules/refusals.h"
#include "fakes/check/rules/svm_pointers.h"
#include "fakes/check/rules/transfers.h"
#include "fakes/check/rules/wait_lists.h"
#include "fakes/check/state/access_map.h"
#include "fakes/check/state/evidence.h"
#include "fakes/check/state/order.h"

namespace clrig::internal::check {

// The simulator calls in under its own lock, so the table is never called under this one.
class CheckerState final : public DeviceObserver, Order::Listener {
 public:
  CheckerState(Api& target, report::Sink& sink);

  // Before the table or the sink goes. The program's callbacks may keep the state itself.
  void Close();

  // Reports what the evidence has decided by now. Takes the lock itself.
  void Settle();

  bool AwaitsSecondTry() const CLRIG_LOCKS_UNCHECKED { return refusals.IsWaiting(); }

  void NoteCall() CLRIG_REQUIRES(mutex);
  // The host has learnt that one of these, or of those before them, has failed.
  void FinishFailed(Commands commands) CLRIG_REQUIRES(mutex);

  // For an interpreter between two scripts, whose calls all come from the same stacks. Takes the
  // lock.
  void StartAnew();

  bool threaded() const CLRIG_REQUIRES(mutex) { return threaded_; }
  std::chrono::nanoseconds Quiet() const CLRIG_REQUIRES(mutex) {
    return std::chrono::steady_clock::now() - last_call_;
  }

  // The current call's code, with the simulator's reason.
  static RefusedCall RefusalOf(cl_int code);
  static bool WasRefusedOnPurpose();

  // The current call has waited for something that an extension has made, which may stand for any
  // of the pending commands.
  void LoseOrder() CLRIG_REQUIRES(mutex);

  // Takes the lock itself.
  template <class T>
  std::shared_ptr<T> Share(const void* handle, Type type) {
    const Lock lock(mutex);
    return lifetimes.Share<T>(handle, type);
  }

  // An unknown event gives null, and is left out of a list.
  CommandPtr CommandOf(cl_event raw) const CLRIG_REQUIRES(mutex);
  Commands CommandsOf(cl_uint count, const cl_event* list) const CLRIG_REQUIRES(mutex);

  // The command's call has returned, whatever it returned.
  void CallEnded(Command& command) CLRIG_REQUIRES(mutex);

  // The host has seen by a poll that the command has ended.
  void Polled(const CommandPtr& command) CLRIG_REQUIRES(mutex);
  void TimeAsked(Command& command, cl_profiling_info time, cl_int code) const CLRIG_REQUIRES(mutex);

  Api& table;
  const DeviceFacts facts;

  Mutex mutex;
  Reporter reporter CLRIG_GUARDED_BY(mutex);
  Lifetimes lifetimes CLRIG_GUARDED_BY(mutex){reporter, facts.simulated()};
  const std::shared_ptr<AccessMap> host_space CLRIG_GUARDED_BY(mutex) =
      std::make_shared<AccessMap>();
  std::map<uint64_t, std::weak_ptr<const Variables>> variables
      CLRIG_GUARDED_BY(mutex);  // by their ID
  bool has_rival_queues CLRIG_GUARDED_BY(mutex) =
      false;  // more than one, or one that is out of order
  size_t queues CLRIG_GUARDED_BY(mutex) = 0;
  size_t expected_callbacks CLRIG_GUARDED_BY(mutex) = 0;

  Evidence evidence CLRIG_GUARDED_BY(mutex){reporter, facts.simulated()};
  KernelThreads kernel_threads CLRIG_GUARDED_BY(mutex){reporter};

  // The families that calls tell of more than commands are members. The rest are in the list of
  // rules.
  RuleContext rules CLRIG_GUARDED_BY(mutex){reporter, evidence, facts.simulated(),
                                            has_rival_queues};
  Migrations migrations CLRIG_GUARDED_BY(mutex){rules, host_pointers};
  SvmPointers svm CLRIG_GUARDED_BY(mutex){rules, failures_seen_};
  Transfers transfers CLRIG_GUARDED_BY(mutex){rules, *host_space, host_pointers};
  const std::vector<std::unique_ptr<RuleFamily>> listed_families CLRIG_GUARDED_BY(mutex);
  Mappings mappings CLRIG_GUARDED_BY(mutex){rules, facts.poison()};
  HostPointers host_pointers CLRIG_GUARDED_BY(mutex){rules};
  Limits limits CLRIG_GUARDED_BY(mutex){rules};
  Refusals refusals CLRIG_GUARDED_BY(mutex){rules};
  WaitLists wait_lists CLRIG_GUARDED_BY(mutex){rules};
  Deadlocks deadlocks CLRIG_GUARDED_BY(mutex);

  Order order CLRIG_GUARDED_BY(mutex){*this};

 private:
  void Issued(Command& command) override CLRIG_REQUIRES(mutex);
  bool IsNeeded(const Command& command) const override CLRIG_REQUIRES(mutex);
  void Completed(Command& command, bool certain) override CLRIG_REQUIRES(mutex);
  void Done(Command& command) override CLRIG_REQUIRES(mutex);

  Plan WillRun(uint64_t serial, bool awaited) override;
  void Recorded(uint64_t serial, std::shared_ptr<const Footprint> footprint) override;
  void Refused(const Refusal& refusal) override;
  void Found(Finding finding) override;
  std::string NameOf(const void* handle) override;

  bool HasEvidenceToJudge() const CLRIG_LOCKS_UNCHECKED { return evidence.HasWork(); }
  void StopWatcher() CLRIG_LOCKS_UNCHECKED { deadlocks.Stop(); }
  void TellOfAdvance(Command& command) const CLRIG_REQUIRES(mutex);
  void FailUserEvent(Command& command) CLRIG_REQUIRES(mutex);

  std::unordered_map<uint64_t, Command*> watched_
      CLRIG_GUARDED_BY(mutex);  // the followed commands, by their call
  uint64_t failures_seen_ CLRIG_GUARDED_BY(mutex) = 0;
  bool is_finishing_failed_ CLRIG_GUARDED_BY(mutex) = false;
  std::thread::id first_thread_ CLRIG_GUARDED_BY(mutex);
  bool threaded_ CLRIG_GUARDED_BY(mutex) = false;
  std::chrono::steady_clock::time_point last_call_ CLRIG_GUARDED_BY(mutex);
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_CHECKER_STATE_H_
