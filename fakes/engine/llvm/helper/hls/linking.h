// Makes code that was compiled for this processor look like that of OpenCL C, as far as the engine
// needs it to.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_LINKING_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_LINKING_H_

#include <string>

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// Before a unit is linked. `v++` compiles each source alone, so two may define one name
// differently. `is_first` if the part is the Ir's own module.
void KeepUnitApart(const Ir& ir, llvm::Module part, bool is_first);

// After all are. It runs the constructors of static variables at a compute unit's first launch.
void DefineConstruction(const Ir& ir);

// After what no kernel needs is gone. What is still undefined comes from the C and C++ libraries.
// Returns the errors.
std::string BindLibraries(const Ir& ir);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_LINKING_H_
