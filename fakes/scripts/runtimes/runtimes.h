// The runtimes that clrig knows, and what they share.

#ifndef CLRIG_FAKES_SCRIPTS_RUNTIMES_RUNTIMES_H_
#define CLRIG_FAKES_SCRIPTS_RUNTIMES_RUNTIMES_H_

#include <dlfcn.h>

#include <cstdint>
#include <span>
#include <string>

#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/scripts/runtime.h"

namespace clrig::internal::scripts {

// Each adds its runtime, or names it as unknown, if the process has it.
void FindCPython(Runtimes& runtimes);
void FindMono(Runtimes& runtimes);
void FindDotnet(const std::string& folder, Runtimes& runtimes);

// Whether the stack ends in code that was compiled at run time, which no unwinder can pass. Only
// then is it certain that such a runtime knows the thread, and has not shut down.
bool IsCalledByGeneratedCode(std::span<const uintptr_t> native);

// A method of Mono or .NET, where it makes a call.
struct ManagedCall {
  std::string method{};    // "Filters.Blur.Run"
  std::string assembly{};  // its path
  uint32_t code_size = 0;  // in bytes of IL, as is `offset`
  uint32_t offset = 0;
  std::string file{};
  int line = 0;
};

Finding::Frame FrameOf(ManagedCall call);

// Returns whether the process has it.
template <class Pointer>
bool LookUp(const char* name, Pointer& pointer, void* library = RTLD_DEFAULT) {
  pointer = reinterpret_cast<Pointer>(dlsym(library, name));
  return pointer != nullptr;
}

}  // namespace clrig::internal::scripts

#endif  // CLRIG_FAKES_SCRIPTS_RUNTIMES_RUNTIMES_H_
