// For what a forked child must not go on sharing with its parent.

#ifndef CLRIG_FAKES_BASE_FORK_AWARE_H_
#define CLRIG_FAKES_BASE_FORK_AWARE_H_

#include <pthread.h>
#include <sys/types.h>

#include <functional>

#include "clrig/fakes/base/mutex.h"

namespace clrig::internal {

// While it lives, runs a function in the child of each fork.
class AfterFork {
 public:
  explicit AfterFork(std::function<void()> function);
  AfterFork(const AfterFork&) = delete;
  AfterFork& operator=(const AfterFork&) = delete;
  ~AfterFork();

  // Holds off every fork, so it guards what such a function reads. Take no other lock under it.
  static Mutex& mutex();

  // A fork that the program cannot notice: its own fork handlers do not run, it gets no SIGCHLD,
  // and only a wait with __WALL sees the child. Locks that other threads held stay locked there.
  static pid_t ForkUnseen();

 private:
  std::function<void()> function_;
};

// So that a forked child does not find the mutex taken by a thread that it does not have. The child
// calls `kInChild` under it. Mutexes are taken in the reverse order of these calls.
template <auto kMutexOf, auto kInChild = [] {}>
void HoldAcrossForks() {
  pthread_atfork([]() CLRIG_LOCKS_UNCHECKED { kMutexOf().lock(); },
                 []() CLRIG_LOCKS_UNCHECKED { kMutexOf().unlock(); },
                 []() CLRIG_LOCKS_UNCHECKED {
                   kInChild();
                   kMutexOf().unlock();
                 });
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_FORK_AWARE_H_
