// All that one checker knows, and the families of rules that keep it.

#ifndef CLRIG_FAKES_CHECK_STATE_CHECKER_STATE_H_
#define CLRIG_FAKES_CHECK_STATE_CHECKER_STATE_H_

#include <chrono>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "fakes/check/calls/device_facts.h"
#include "fakes/check/rules/deadlocks.h"
#include "fakes/check/rules/host_pointers.h"
#include "fakes/check/rules/kernel_threads.h"
#include "fakes/check/rules/lifetimes.h"
#include "fakes/check/rules/limits.h"
#include "fakes/check/rules/mappings.h"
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

  // The rest need the lock.

  void NoteCall();
  // The host has learnt that one of these, or of those before them, has failed.
  void FinishFailed(Commands commands);

  // For an interpreter between two scripts, whose calls all come from the same stacks. Takes the
  // lock.
  void StartAnew();

  bool threaded() const { return threaded_; }
  std::chrono::nanoseconds Quiet() const { return std::chrono::steady_clock::now() - last_call_; }

  // The current call's code, with the simulator's reason.
  static RefusedCall RefusalOf(cl_int code);
  static bool WasRefusedOnPurpose();

  // The current call has waited for something that an extension has made, which may stand for any
  // of the pending commands.
  void LoseOrder();

  // An unknown event gives null, and is left out of a list.
  CommandPtr CommandOf(cl_event raw) const;
  Commands CommandsOf(cl_uint count, const cl_event* list) const;

  // The host has seen by a poll that the command has ended.
  void Polled(const CommandPtr& command);
  void TimeAsked(Command& command, cl_profiling_info time, cl_int code) const;

  Api& table;
  const DeviceFacts facts;

  // Guards all below.
  std::mutex mutex;
  Reporter reporter;
  Lifetimes lifetimes{reporter, facts.simulated()};
  const std::shared_ptr<AccessMap> host_space = std::make_shared<AccessMap>();
  bool has_rival_queues = false;  // more than one, or one that is out of order
  size_t queues = 0;
  size_t expected_callbacks = 0;

  Evidence evidence{reporter, facts.simulated()};
  KernelThreads kernel_threads{reporter};

  // The families that calls tell of more than commands are members. The rest are in the list of
  // rules.
  RuleContext rules{reporter, evidence, facts.simulated(), has_rival_queues};
  SvmPointers svm{rules, failures_seen_};
  Transfers transfers{rules, *host_space, host_pointers};
  const std::vector<std::unique_ptr<RuleFamily>> listed_families;
  Mappings mappings{rules, facts.poison()};
  HostPointers host_pointers{rules};
  Limits limits{rules};
  Refusals refusals{rules};
  WaitLists wait_lists{rules};
  Deadlocks deadlocks;

  Order order{*this};

 private:
  void Issued(Command& command) override;
  bool IsNeeded(const Command& command) const override;
  void Completed(Command& command, bool certain) override;
  void Done(Command& command) override;

  Plan WillRun(uint64_t serial, bool awaited) override;
  void Recorded(uint64_t serial, std::shared_ptr<const Footprint> footprint) override;
  void Refused(const Refusal& refusal) override;
  void Found(Finding finding) override;
  std::string NameOf(const void* handle) override;

  void FailUserEvent(Command& command, std::unique_lock<std::mutex>& lock);

  std::unordered_map<uint64_t, Command*> watched_;  // the followed commands, by their call
  uint64_t failures_seen_ = 0;
  bool is_finishing_failed_ = false;
  std::thread::id first_thread_;
  bool threaded_ = false;
  std::chrono::steady_clock::time_point last_call_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_CHECKER_STATE_H_
