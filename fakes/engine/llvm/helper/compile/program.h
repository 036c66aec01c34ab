// Compiles and links a recipe.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_PROGRAM_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_PROGRAM_H_

#include <string>
#include <tuple>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/compile/cache.h"

namespace clrig::internal::helper {

struct BuiltProgram {
  static auto Fields(auto& self) { return std::tie(self.reply, self.bitcode, self.hls_kernels); }

  BuildReply reply;

  // Of an executable, with all that its kernels call. None of the user's code is optimised yet.
  std::string bitcode;

  std::vector<KernelInfo> hls_kernels;  // the reply has these too
};

// Throws std::runtime_error for a failure that is not the program's.
BuiltProgram BuildProgram(const BuildRequest& request, const Cache& cache);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_PROGRAM_H_
