// The numerical built-in functions, which come from POCL's bitcode.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LIBRARY_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LIBRARY_H_

#include <string>
#include <vector>

#include "fakes/engine/llvm/helper/compile/cache.h"
#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// Defines those that the module declares. Returns the names of the built-in functions that are
// still undefined.
std::vector<std::string> LinkLibrary(Ir& ir, const Cache& cache);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_LIBRARY_H_
