// The code of system headers and of the vendor's is the *library*. No finding names its lines.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_LIBRARY_LINES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_LIBRARY_LINES_H_

#include <string_view>

#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/compile/lines.h"

namespace clrig::internal::helper {

// Begins the name of such a file, in a unit's line markers.
inline constexpr std::string_view kLibraryFile = "<library>";

inline bool IsOfLibrary(llvm::Metadata scope) {
  return LineIn(llvm::DIScopeGetFile(scope), 0).file.starts_with(kLibraryFile);
}

inline bool IsOfLibrary(Value instruction) {
  llvm::Metadata place = llvm::InstructionGetDebugLoc(instruction);
  return place != nullptr && IsOfLibrary(llvm::DILocationGetScope(place));
}

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_LIBRARY_LINES_H_
