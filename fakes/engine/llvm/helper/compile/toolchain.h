// The parts of the machine that the engine works with. POCL's library leads to all of them: it is
// linked with LLVM, and was installed with its built-in functions as bitcode.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_TOOLCHAIN_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_TOOLCHAIN_H_

#include <string>

#include "fakes/engine/llvm/helper/compile/llvm.h"

namespace clrig::internal::helper {

struct Toolchain {
  // Each throws std::runtime_error, which names what is missing and how to get it.
  static const Toolchain& Get();

  int llvm_version = 0;
  std::string clang;
  int clang_version = 0;
  std::string builtins;  // the path of the bitcode that suits this processor

  std::string triple;
  llvm::Machine machine = nullptr;

  // Changes with any part, and with the processor.
  std::string identity;
};

// Both free what they are given. The second throws std::runtime_error unless it is null.
std::string TakeMessage(char* message);
void Check(llvm::Error error);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_TOOLCHAIN_H_
