// Ends the helper with a Fault that says why.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_FAULTS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_FAULTS_H_

#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/views.h"

namespace clrig::internal::helper {

// Takes the signals of a crash, which LLVM takes back whenever it first compiles. Call it on the
// thread that runs kernels. It also steps over a kernel's division by zero, which POCL does only on
// some devices and for some operands.
void CatchFaults(Fault& report);

// The views of the launch that is running, or null.
void SetRunningViews(const std::vector<View>* views);

// Also ends the linker, if that is running.
[[noreturn]] void Die();
[[noreturn]] void Die(const Fault& fault);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_FAULTS_H_
