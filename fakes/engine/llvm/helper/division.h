// In OpenCL C an integer division by zero gives an unspecified value. On x86-64 it traps.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_DIVISION_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_DIVISION_H_

#include <ucontext.h>

namespace clrig::internal::helper {

// Makes the interrupted thread go on after its division. False if it was not at one.
bool StepOverDivision(ucontext_t& context);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_DIVISION_H_
