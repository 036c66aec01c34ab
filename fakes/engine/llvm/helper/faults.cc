#include "fakes/engine/llvm/helper/faults.h"

#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace clrig::internal::helper {
namespace {

// A signal handler can reach nothing else.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
Fault* fault_report = nullptr;
std::atomic<const std::vector<View>*> running_views = nullptr;
std::atomic_flag dying;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

struct Registers {
  uintptr_t stack = 0;
  Fault::Access access = Fault::Access::kUnknown;
};

Registers RegistersOf([[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
  constexpr greg_t kWriteBit = 2;
  const greg_t* const saved = context.uc_mcontext.gregs;
  return {static_cast<uintptr_t>(saved[REG_RSP]),
          (saved[REG_ERR] & kWriteBit) != 0 ? Fault::Access::kWrite : Fault::Access::kRead};
#elif defined(__aarch64__)
  return {context.uc_mcontext.sp};
#else
  return {};
#endif
}

void Locate(const std::vector<View>& views, Fault& fault) {
  uint64_t nearest = UINT64_MAX;
  for (size_t i = 0; i < views.size(); ++i) {
    const auto offset =
        static_cast<int64_t>(fault.address - reinterpret_cast<uintptr_t>(views[i].start));
    const uint64_t distance =
        offset < 0 ? -static_cast<uint64_t>(offset) : static_cast<uint64_t>(offset) - views[i].size;
    if (distance > views[i].reach || distance >= nearest) continue;
    nearest = distance;
    fault.region = static_cast<int>(i);
    fault.offset = offset;
  }
}

void OnSignal(int signal, siginfo_t* info, void* context) {
  constexpr uintptr_t kNearStack = 64 << 10;
  const Registers registers = RegistersOf(*static_cast<ucontext_t*>(context));
  const std::vector<View>* const views = running_views;
  Fault fault{.cause = Fault::Cause::kEngine, .signal = signal};
  if (views == nullptr || signal == SIGABRT) Die(fault);
  fault.cause = Fault::Cause::kKernel;
  // A misaligned vector faults too, but with no address.
  if (signal == SIGSEGV && (info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR)) {
    fault.address = reinterpret_cast<uintptr_t>(info->si_addr);
    fault.access = registers.access;
    fault.has_address = true;
    Locate(*views, fault);
    fault.overflowed_stack = fault.region < 0 && fault.address + kNearStack >= registers.stack &&
                             fault.address <= registers.stack + kStackSize * 16;
  }
  Die(fault);
}

}  // namespace

void CatchFaults(Fault& report) {
  fault_report = &report;
  struct sigaction action{};
  action.sa_sigaction = OnSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    sigaction(signal, &action, nullptr);
}

void AddSpareStack() {
  thread_local std::vector<std::byte> spare_stack(size_t{64} << 10);
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
}

void SetRunningViews(const std::vector<View>* views) { running_views = views; }

void Die() {
  kill(-getpid(), SIGKILL);
  _exit(EXIT_FAILURE);
}

void Die(const Fault& fault) {
  // Of several threads, the first speaks.
  while (dying.test_and_set()) pause();
  *fault_report = fault;
  Die();
}

}  // namespace clrig::internal::helper
