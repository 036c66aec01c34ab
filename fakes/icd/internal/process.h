// The library's state in one process of the program. It is never destroyed, since the program's
// global destructors and threads may call in until the very end.

#ifndef CLRIG_FAKES_ICD_INTERNAL_PROCESS_H_
#define CLRIG_FAKES_ICD_INTERNAL_PROCESS_H_

#include <atomic>
#include <optional>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/icd/run_directory.h"
#include "fakes/icd/internal/handle_pages.h"
#include "fakes/icd/internal/loader_api.h"
#include "fakes/icd/internal/run_stack.h"

namespace clrig::internal::icd {

// Thread-safe.
class Process {
 public:
  // Joins the run at first use. Null, after a message on standard error, if there is none to join.
  static Process* Get();

  bool simulates() const { return settings_.simulator.has_value(); }

  const RunDirectory& run_directory() const { return run_directory_; }

  // A forked child gets a stack of its own, because its parent's may be locked, and has lost its
  // threads.
  RunStack& stack() {
    RunStack* const stack = stack_.load(std::memory_order_acquire);
    return stack != nullptr ? *stack : BuildStack();
  }

  // Null until the first OpenCL call.
  RunStack* built_stack() const { return stack_; }

  // Puts the stack over a loader whose table has `count` entries, and whose code holds the address
  // `caller`. Of several loaders in a process, the first serves all.
  void Attach(const cl_icd_dispatch& loader, size_t count, const void* caller);
  const cl_icd_dispatch& loader() const { return next_; }

 private:
  explicit Process(RunDirectory run_directory);

  RunStack& BuildStack();
  void AfterForkInChild() CLRIG_LOCKS_UNCHECKED;  // it has one thread

  const RunDirectory run_directory_;
  const Settings settings_;
  std::optional<HandlePages> handles_;
  std::atomic<RunStack*> stack_ = nullptr;

  Mutex mutex_;
  HandlePages::Issued inherited_ CLRIG_GUARDED_BY(mutex_);
  std::vector<RunStack*> abandoned_ CLRIG_GUARDED_BY(mutex_);
  bool attached_ CLRIG_GUARDED_BY(mutex_) = false;
  cl_icd_dispatch next_{};  // constant once attached
  LoaderApi loader_{next_};
};

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_PROCESS_H_
