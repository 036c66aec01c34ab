#include "clrig/fakes/faults/crash_report.h"

#include <cxxabi.h>
#include <execinfo.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>
#include <utility>

#include "clrig/fakes/base/fault_handler.h"
#include "clrig/fakes/report/call_stack.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace clrig::internal::faults {
namespace {

using Kind = Demise::Kind;

// A signal handler can reach nothing else.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
constinit CrashReport* listener = nullptr;
constinit std::atomic<pid_t> suspect = 0;
std::array<struct sigaction, NSIG> earlier{};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

// From `instruction` outwards, if that is on the stack.
void WriteStack(uintptr_t instruction) {
  constexpr size_t kMostFrames = 64;
  std::array<void*, kMostFrames> returns{};
  const auto count = static_cast<size_t>(backtrace(returns.data(), returns.size()));
  std::array<uintptr_t, kMostFrames> addresses{};
  size_t size = 0;
  for (const void* const frame : std::span(returns).first(count)) {
    const auto address = reinterpret_cast<uintptr_t>(frame);
    if (address == instruction) size = 0;
    addresses.at(size++) = address == instruction ? address : address - 1;
  }
  listener->stack.Write(std::span(addresses).first(size));
}

// This allocates, and so may never return. A process that hangs is killed a moment later anyway.
void WriteScriptLines() {
  std::vector<Finding::Frame> lines = report::CallStack::CaptureCaller().Frames();
  if (!lines.empty()) listener->stack.WriteFrames(std::move(lines));
}

void OnSignal(int signal, siginfo_t* info, void* context) {
  const int error = errno;
  struct sigaction& next = earlier.at(static_cast<size_t>(signal));
  const pid_t other = signal == kHangSignal ? suspect.exchange(0) : 0;
  const bool asks_other = other != 0 && other != gettid() && tgkill(getpid(), other, 0) == 0;
  if (listener->kind < Kind::kFatal) {
    listener->signal = signal;
    listener->in_main_thread = gettid() == getpid();
    listener->with_exception = signal == SIGABRT && abi::__cxa_current_exception_type() != nullptr;
    listener->kind = next.sa_handler == SIG_DFL && !asks_other ? Kind::kFatal : Kind::kPassedOn;
    // A smashed stack may fault in here, which ends the process with what is known.
    listener->stack.Write({});
    WriteStack(InstructionOf(context));
    if (signal == kHangSignal) WriteScriptLines();
  }
  if (asks_other) tgkill(getpid(), other, signal);
  errno = error;
  if (!asks_other) PassOn(next, signal, info, context);
}

void OnSanitizerDeath() {
  const Kind before = listener->kind.exchange(Kind::kSanitizer);
  if (before == Kind::kSilence) WriteStack(0);
}

// A retry that calls itself overflows the usual one.
void ProvideSignalStack() {
  constexpr size_t kSize = size_t{256} << 10U;
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  stack = {
      .ss_sp = mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
      .ss_flags = 0,
      .ss_size = kSize};
  if (stack.ss_sp != MAP_FAILED) sigaltstack(&stack, nullptr);
}

}  // namespace

Demise CrashReport::Read() const {
  return kind == Kind::kSilence
             ? Demise()
             : Demise{kind, signal, in_main_thread, with_exception, stack.Read()};
}

void SuspectThisThread() { suspect = gettid(); }

bool HasSanitizer() { return __sanitizer_set_death_callback != nullptr; }

void ListenForCrashes(CrashReport& words) {
  if (std::exchange(listener, &words) != nullptr) return;
  // Both allocate at their first use.
  void* frame = nullptr;
  backtrace(&frame, 1);
  StackNote::Prepare();

  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  ProvideSignalStack();
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, kHangSignal}) {
    struct sigaction& present = earlier.at(static_cast<size_t>(signal));
    sigaction(signal, nullptr, &present);
    struct sigaction action = present;
    action.sa_sigaction = OnSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | (present.sa_flags & (SA_NODEFER | SA_RESTART));
    sigaction(signal, &action, nullptr);
  }
  if (HasSanitizer()) __sanitizer_set_death_callback(OnSanitizerDeath);
}

}  // namespace clrig::internal::faults
