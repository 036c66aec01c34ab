// One cl_kernel in the hands of two threads. Rule: kernel-shared-by-threads.

#ifndef CLRIG_FAKES_CHECK_RULES_KERNEL_THREADS_H_
#define CLRIG_FAKES_CHECK_RULES_KERNEL_THREADS_H_

#include "clrig/fakes/base/mutex.h"
#include "fakes/check/state/objects.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

// Needs the checker's lock.
class KernelThreads {
 public:
  explicit KernelThreads(Reporter& reporter) : reporter_(reporter) {}

  // Around a call that changes the kernel. Begin may unlock. `threaded` if several threads call.
  void Begin(Kernel& kernel, bool threaded, Mutex& mutex) CLRIG_REQUIRES(mutex);
  static void End(Kernel& kernel);

  static void Set(Kernel::Argument& argument);
  void Launch(Kernel& kernel);

 private:
  void Report(const Kernel& kernel, const Site& other, const char* role, Severity severity);

  Reporter& reporter_;
  int lingerings_ = 0;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_KERNEL_THREADS_H_
