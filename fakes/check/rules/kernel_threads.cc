#include "fakes/check/rules/kernel_threads.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace clrig::internal::check {
namespace {

// The program's locks cannot be seen, but a call that lingers shows whether one keeps others out.
constexpr int kMostLingerings = 4;
constexpr std::chrono::milliseconds kLingering{10};

}  // namespace

void KernelThreads::Begin(Kernel& kernel, bool threaded, Mutex& mutex) {
  if (kernel.being_set.serial != 0) {
    Report(kernel, kernel.being_set, "set up by", Severity::kError);
    return;
  }
  kernel.being_set = report::CallScope::Current();
  const std::thread::id self = std::this_thread::get_id();
  if (!threaded || lingerings_ == kMostLingerings || std::ranges::count(kernel.threads, self) > 0)
    return;
  kernel.threads.push_back(self);
  // A thread's own kernel is the right way, and should not use up the turns.
  if (kernel.creator == self && kernel.threads.size() == 1) return;
  ++lingerings_;
  const Unlock unlock(mutex);
  std::this_thread::sleep_for(kLingering);
}

void KernelThreads::End(Kernel& kernel) {
  if (kernel.being_set.serial == report::CallScope::CurrentSerial()) kernel.being_set = {};
}

void KernelThreads::Set(Kernel::Argument& argument) {
  const std::thread::id self = std::this_thread::get_id();
  if (argument.overruled == self) argument.overruled = {};
  if (argument.setter != self && !argument.launched) argument.overruled = argument.setter;
  argument.setter = self;
  argument.launched = false;
}

void KernelThreads::Launch(Kernel& kernel) {
  if (kernel.being_set.serial != 0)
    Report(kernel, kernel.being_set, "launched by", Severity::kError);
  const std::thread::id self = std::this_thread::get_id();
  const std::thread::id before = std::exchange(kernel.launcher, self);
  kernel.has_several_launchers |= before != self && before != std::thread::id();
  for (Kernel::Argument& argument : kernel.arguments) {
    argument.launched = true;
    if (argument.overruled != self) continue;
    argument.overruled = {};
    // Otherwise the other thread only helps to set it up.
    if (kernel.has_several_launchers)
      Report(kernel, argument.site, "launched by", Severity::kWarning);
  }
}

void KernelThreads::Report(const Kernel& kernel, const Site& other, const char* role,
                           Severity severity) {
  const Site site = report::CallScope::Current();
  reporter_.Report({Rule::kKernelSharedByThreads, severity, site.stack.id(), other.stack.id()},
                   [&](Finding& finding) {
                     finding.message =
                         severity == Severity::kError
                             ? "two threads use " + kernel.Name() + " at once, and one sets it up"
                             : "another thread replaced an argument of " + kernel.Name() +
                                   " before its launch";
                     finding.objects = {{kernel.Name()}};
                     finding.calls = {site.As(role), other.As("set up by")};
                     finding.fix =
                         "give each thread its own cl_kernel, or hold a lock from the first "
                         "argument to the launch";
                   });
}

}  // namespace clrig::internal::check
