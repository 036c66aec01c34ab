#include "fakes/engine/bodies/body_rerun.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>
#include <vector>

#include "clrig/fakes/base/fork_aware.h"
#include "clrig/fakes/engine/storage.h"

namespace clrig::internal::engine {
namespace {

// Statuses that neither a sanitizer nor a body's own exit is likely to give.
constexpr int kReturned = 90;
constexpr int kCannotRun = 91;
constexpr int kThrew = 92;

// Past the sanitizers' own _exit, which would report on the parent's threads.
[[noreturn]] void Leave(int status) {
  while (true) syscall(SYS_exit_group, status);
}

// Leaves the child with no handler, file or core dump through which it could be noticed.
void Withdraw() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_DUMPABLE, 0);
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    std::ignore = std::signal(signal, SIG_DFL);
    sigdelset(&blocked, signal);
  }
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
  closefrom(0);
  if (open("/dev/null", O_RDWR) != STDIN_FILENO || dup2(STDIN_FILENO, STDOUT_FILENO) < 0 ||
      dup2(STDIN_FILENO, STDERR_FILENO) < 0) {
    Leave(kCannotRun);
  }
}

// So that the pointers stored in SVM lead to the copies.
void MoveSvmIntoPlace(std::span<Argument> arguments) {
  for (Argument& argument : arguments) {
    Storage* const copy = argument.storage;
    if (copy == nullptr || copy->stands_for == nullptr) continue;
    // An old size of 0 makes a second view, which may be done again for another argument.
    if (mremap(copy->data(), 0, copy->size(), MREMAP_MAYMOVE | MREMAP_FIXED, copy->stands_for) ==
        MAP_FAILED) {
      Leave(kCannotRun);
    }
    argument.bytes = {copy->stands_for + (argument.bytes.data() - copy->data()),
                      argument.bytes.size()};
  }
}

Rerun::End Await(pid_t child, std::chrono::milliseconds time_limit) {
  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  int status = 0;
  for (std::chrono::microseconds nap{50};; nap = std::min(2 * nap, decltype(nap){2000})) {
    const pid_t ended = waitpid(child, &status, WNOHANG | __WALL);
    if (ended == child) break;
    if (ended < 0) return Rerun::End::kUnknown;
    if (std::chrono::steady_clock::now() > deadline) {
      kill(child, SIGKILL);
      TEMP_FAILURE_RETRY(waitpid(child, &status, __WALL));
      return Rerun::End::kUnknown;
    }
    std::this_thread::sleep_for(nap);
  }
  if (WIFSIGNALED(status))
    return WTERMSIG(status) == SIGKILL ? Rerun::End::kUnknown : Rerun::End::kFailed;
  if (WEXITSTATUS(status) == kCannotRun) return Rerun::End::kUnknown;
  return WEXITSTATUS(status) == kReturned ? Rerun::End::kReturned : Rerun::End::kFailed;
}

}  // namespace

Rerun RerunBody(const KernelCode& code, const NDRange& range, std::span<const Argument> arguments,
                std::chrono::milliseconds time_limit) {
  std::vector<Argument> placed(arguments.begin(), arguments.end());
  const pid_t child = AfterFork::ForkUnseen();
  if (child < 0) return {};
  if (child > 0) return {Await(child, time_limit)};
  Withdraw();
  MoveSvmIntoPlace(placed);
  try {
    code.body(range, placed);
  } catch (...) {
    Leave(kThrew);
  }
  Leave(kReturned);
}

}  // namespace clrig::internal::engine
