#include "clrig/fakes/base/fork_aware.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <set>
#include <utility>

namespace clrig::internal {
namespace {

struct Listeners {
  std::mutex mutex;
  std::set<const std::function<void()>*> functions;  // guarded by mutex
};

// Never destroyed, since a program's global destructors may still call OpenCL.
Listeners& TheListeners() {
  static Listeners* const listeners = [] {
    auto* const made = new Listeners;
    pthread_atfork([] { TheListeners().mutex.lock(); }, [] { TheListeners().mutex.unlock(); },
                   [] {
                     for (const auto* function : TheListeners().functions) (*function)();
                     TheListeners().mutex.unlock();
                   });
    return made;
  }();
  return *listeners;
}

}  // namespace

AfterFork::AfterFork(std::function<void()> function) : function_(std::move(function)) {
  const auto lock = Lock();
  TheListeners().functions.insert(&function_);
}

AfterFork::~AfterFork() {
  const auto lock = Lock();
  TheListeners().functions.erase(&function_);
}

pid_t AfterFork::ForkUnseen() {
  const auto lock = Lock();
  const auto child = static_cast<pid_t>(syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L));
  if (child == 0) {
    for (const auto* function : TheListeners().functions) (*function)();
  }
  return child;
}

std::unique_lock<std::mutex> AfterFork::Lock() { return std::unique_lock(TheListeners().mutex); }

}  // namespace clrig::internal
