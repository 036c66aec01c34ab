#include "clrig/fakes/base/fault_handler.h"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <tuple>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" {
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

namespace clrig::internal {
namespace {

// Each handler that is replaced gets an OnSignal of its own. So one that passes a fault on to the
// handler before it, or puts that back, reaches the right one.
constexpr size_t kMostReplaced = 4;

// A signal handler can reach nothing else.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
bool (*handler)(const HostFault&) = nullptr;
std::array<struct sigaction, kMostReplaced> replaced{};
size_t replaced_count = 0;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

HostFault FaultOf(const siginfo_t& info, const ucontext_t& context) {
  HostFault fault{.address = reinterpret_cast<uintptr_t>(info.si_addr),
                  .instruction = InstructionOf(&context),
                  .is_unmapped = info.si_code == SEGV_MAPERR};
#if defined(__x86_64__)
  constexpr greg_t kWriteBit = 2;
  fault.access = (context.uc_mcontext.gregs[REG_ERR] & kWriteBit) != 0 ? HostFault::Access::kStore
                                                                       : HostFault::Access::kLoad;
#endif
  return fault;
}

// A fault in a guarded page never interrupts the allocator, so the handler may allocate.
// ThreadSanitizer objects to that, unless it takes the code for another fiber's.
bool Handle(const HostFault& fault) {
  if (__tsan_create_fiber == nullptr) return handler(fault);
  void* const own = __tsan_get_current_fiber();
  void* const other = __tsan_create_fiber(0);
  __tsan_switch_to_fiber(other, 0);
  const bool handled = handler(fault);
  __tsan_switch_to_fiber(own, 0);
  __tsan_destroy_fiber(other);
  return handled;
}

bool IsFunction(const struct sigaction& action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

template <size_t kIndex>
void OnSignal(int signal, siginfo_t* info, void* context) {
  const int error = errno;
  const HostFault fault = FaultOf(*info, *static_cast<ucontext_t*>(context));
  const bool handled = (info->si_code == SEGV_ACCERR || fault.is_unmapped) &&
                       fault.address != fault.instruction && Handle(fault);
  errno = error;
  if (!handled) PassOn(replaced[kIndex], signal, info, context);
}

constexpr std::array<void (*)(int, siginfo_t*, void*), kMostReplaced> kOnSignal = {
    OnSignal<0>, OnSignal<1>, OnSignal<2>, OnSignal<3>};

}  // namespace

uintptr_t InstructionOf([[maybe_unused]] const void* context) {
#if defined(__x86_64__)
  return static_cast<uintptr_t>(
      static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
  return static_cast<const ucontext_t*>(context)->uc_mcontext.pc;
#else
  return 0;
#endif
}

void PassOn(struct sigaction& earlier, int signal, siginfo_t* info, void* context) {
  const struct sigaction action = earlier;
  const bool was_sent = info->si_code <= 0;
  if (!IsFunction(action)) {
    if (was_sent && action.sa_handler == SIG_IGN) return;
    // A real fault comes again by itself.
    std::ignore = std::signal(signal, SIG_DFL);
    if (was_sent) std::ignore = raise(signal);
    return;
  }
  if ((action.sa_flags & SA_RESETHAND) != 0) earlier.sa_handler = SIG_DFL;
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
}

void HandleFaultsWith(bool (*handle)(const HostFault&)) {
  struct sigaction present{};
  sigaction(SIGSEGV, nullptr, &present);
  if (std::ranges::count(kOnSignal, present.sa_sigaction) > 0) return;
  size_t index = 0;
  while (index < replaced_count && replaced[index].sa_handler != present.sa_handler) ++index;
  if (index == kMostReplaced) return;
  if (handler == nullptr) handler = handle;
  replaced_count = std::max(replaced_count, index + 1);
  replaced[index] = present;
  // The earlier handler gets the mask and the stack that it asked for.
  struct sigaction action = present;
  action.sa_sigaction = kOnSignal[index];
  action.sa_flags = SA_SIGINFO | (present.sa_flags & (SA_ONSTACK | SA_NODEFER | SA_RESTART));
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace clrig::internal
