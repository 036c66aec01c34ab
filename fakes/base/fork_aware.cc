#include "clrig/fakes/base/fork_aware.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <set>
#include <utility>

namespace clrig::internal {
namespace {

struct Listeners {
  Mutex mutex;
  std::set<const std::function<void()>*> functions CLRIG_GUARDED_BY(mutex);
};

// Never destroyed, since a program's global destructors may still call OpenCL.
Listeners& TheListeners() {
  static Listeners* const listeners = [] {
    auto* const made = new Listeners;
    HoldAcrossForks<[]() -> Mutex& { return TheListeners().mutex; },
                    [] {
                      TheListeners().mutex.IsHeld();
                      for (const auto* function : TheListeners().functions) (*function)();
                    }>();
    return made;
  }();
  return *listeners;
}

}  // namespace

AfterFork::AfterFork(std::function<void()> function) : function_(std::move(function)) {
  const Lock lock(TheListeners().mutex);
  TheListeners().functions.insert(&function_);
}

AfterFork::~AfterFork() {
  const Lock lock(TheListeners().mutex);
  TheListeners().functions.erase(&function_);
}

pid_t AfterFork::ForkUnseen() {
  const Lock lock(TheListeners().mutex);
  const auto child = static_cast<pid_t>(syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L));
  if (child == 0) {
    for (const auto* function : TheListeners().functions) (*function)();
  }
  return child;
}

Mutex& AfterFork::mutex() { return TheListeners().mutex; }

}  // namespace clrig::internal
