// Ends the helper with a Fault that says why.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_FAULTS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_FAULTS_H_

#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/views.h"

namespace clrig::internal::helper {

// Takes the signals of a crash.
void CatchFaults(Fault& report);

// Lets the calling thread report that its stack has overflowed.
void AddSpareStack();

// The views of the launch that is running, or null.
void SetRunningViews(const std::vector<View>* views);

// Also ends clang, if that is running.
[[noreturn]] void Die();
[[noreturn]] void Die(const Fault& fault);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_FAULTS_H_
