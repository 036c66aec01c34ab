// A SIGSEGV handler that shares the signal with the program's own.

#ifndef CLRIG_FAKES_BASE_FAULT_HANDLER_H_
#define CLRIG_FAKES_BASE_FAULT_HANDLER_H_

#include <csignal>
#include <cstdint>

namespace clrig::internal {

// A load or store that this thread is in the middle of.
struct HostFault {
  enum class Access { kUnknown, kLoad, kStore };

  uintptr_t address = 0;
  uintptr_t instruction = 0;
  Access access = Access::kUnknown;
  bool is_return_address = false;  // `instruction` follows a call that has checked the access
  bool is_unmapped = false;        // there is no page, not even a protected one
};

// Gives `handle` each access to a protected or missing page. If it returns true the access is tried
// again, and otherwise the earlier handler gets it. Each call takes the signal back from a handler
// that the program has installed since. Calls must take turns, and all pass the same function.
void HandleFaultsWith(bool (*handle)(const HostFault&));

// For a handler: where its thread was, or 0 on an unknown processor.
uintptr_t InstructionOf(const void* context);

// For a handler: does what `earlier`, the action that it has replaced, would have done.
void PassOn(struct sigaction& earlier, int signal, siginfo_t* info, void* context);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_FAULT_HANDLER_H_
