// What a FaultInjector does with a call, whatever its signature.

#ifndef CLRIG_FAKES_FAULTS_INJECTION_H_
#define CLRIG_FAKES_FAULTS_INJECTION_H_

#include <atomic>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/check/checker_control.h"
#include "clrig/fakes/device/device_control.h"
#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/run_record.h"
#include "clrig/fakes/faults/site_sampler.h"
#include "clrig/fakes/faults/spec.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/runtime/api.h"

namespace clrig::internal::faults {

// Thread-safe.
class Injection {
 public:
  // Lasts as long as the call does.
  class Call {
   public:
    Call(Injection& injection, Function function, std::span<const ErasedArgument> arguments);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    // CL_SUCCESS if the call is to be passed on.
    cl_int code() const { return code_; }

   private:
    const report::CallScope scope_;
    DeviceControl* faulty_device_ = nullptr;  // if the fault has been handed to it
    cl_int code_ = CL_SUCCESS;
  };

  explicit Injection(Api& target);

  Api& target() const { return target_; }
  bool IsActive() const { return active_.load(std::memory_order_acquire); }

  // Whether any call has passed, active or not, since this was last asked.
  bool TakeWasCalled() { return was_called_.exchange(false, std::memory_order_relaxed); }
  void NoteCall() {
    if (!was_called_.load(std::memory_order_relaxed))
      was_called_.store(true, std::memory_order_relaxed);
  }

  void Add(const Fault& fault);

  // Among those that were added.
  FaultPlan Unreached() const;

  // Before the first call. Calls are then counted in `run record`, together with those of all who
  // share it, and each fault of `plan` is noted there under its index. Throws as Add does.
  void Follow(const FaultPlan& plan, RunRecord& run_record);

  // Before the first call, and after Follow.
  void Survey(SiteSurvey& survey);

 private:
  struct Armed {
    Armed(Fault planned, uint64_t calls, RunRecord::Firing* entry)
        : fault(std::move(planned)), earlier_calls(calls), firing(entry) {}

    const Fault fault;
    const uint64_t earlier_calls;
    RunRecord::Firing* const firing;
    std::atomic<bool> reached = false;
  };

  void Arm(const Fault& fault, uint64_t earlier_calls, RunRecord::Firing* firing);
  Armed* At(size_t index);

  // Counts the call, and returns the fault that applies to it, or null.
  const Spec* Choose(Function function, std::span<const ErasedArgument> arguments);

  void Refuse(Function function, const ApiCall& call, cl_int code) const;

  Api& target_;
  check::CheckerControl* const checker_;  // if there is one
  DeviceControl* const device_;           // likewise

  CallCounts own_counts_{};
  CallCounts* counts_ = &own_counts_;
  std::optional<SiteSampler> sampler_;
  std::atomic<bool> active_ = false;
  std::atomic<bool> was_called_ = false;

  mutable Mutex mutex_;
  std::deque<Armed> plan_ CLRIG_GUARDED_BY(mutex_);  // it only grows, so an entry needs no lock
};

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_INJECTION_H_
