// Runs clang on OpenCL C.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_FRONT_END_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_FRONT_END_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "clrig/fakes/engine/common/language_features.h"
#include "clrig/fakes/engine/common/program_image.h"

namespace clrig::internal::helper {

struct Translation {
  static auto Fields(auto& self) { return std::tie(self.ir, self.log, self.unlisted); }

  std::optional<std::string> ir;  // as text, with no pass run on it; nothing if there are errors
  std::string log;
  std::vector<engine::UnlistedUse> unlisted{};
};

// Throws std::runtime_error if clang cannot be run, or crashes.
Translation Translate(const engine::Unit& unit);

// Generic pointers change what a function's parameters mean, so units that are linked must agree.
bool HasUsedUnlistedGenericPointers(const Translation& translation);
void GrantGenericPointers(engine::Unit& unit);

// Of all that clang says about variables, only the lines of those in local memory are wanted.
std::string WithoutVariableNotes(std::string_view ir);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_FRONT_END_H_
