// For what a forked child must not go on sharing with its parent.

#ifndef CLRIG_FAKES_BASE_FORK_AWARE_H_
#define CLRIG_FAKES_BASE_FORK_AWARE_H_

#include <sys/types.h>

#include <functional>
#include <mutex>

namespace clrig::internal {

// While it lives, runs a function in the child of each fork.
class AfterFork {
 public:
  explicit AfterFork(std::function<void()> function);
  AfterFork(const AfterFork&) = delete;
  AfterFork& operator=(const AfterFork&) = delete;
  ~AfterFork();

  // Holds off every fork, so it guards what such a function reads. Take no other lock under it.
  static std::unique_lock<std::mutex> Lock();

  // A fork that the program cannot notice: its own fork handlers do not run, it gets no SIGCHLD,
  // and only a wait with __WALL sees the child. Locks that other threads held stay locked there.
  static pid_t ForkUnseen();

 private:
  std::function<void()> function_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_FORK_AWARE_H_
