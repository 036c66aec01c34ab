// Makes an HLS source stand on its own, and runs clang on it.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_PREPROCESSED_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_PREPROCESSED_H_

#include <functional>
#include <string>
#include <string_view>

#include "clrig/fakes/engine/common/program_image.h"
#include "fakes/engine/llvm/helper/compile/front_end.h"

namespace clrig::internal::helper {

inline bool IsHls(const engine::Unit& unit) { return unit.language != engine::Language::kOpenClC; }

// For a unit that still has a directory. Adds to the log, and returns whether it has succeeded.
bool Preprocess(engine::Unit& unit, std::string& log);

// The IR is for this processor, so all its pointers are in one address space.
Translation TranslateHls(const engine::Unit& unit);

// With the file and the number of each line that is the user's.
void ForEachUsersLine(const engine::Unit& unit,
                      const std::function<void(const std::string& file, size_t number,
                                               std::string_view line)>& visit);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_HLS_PREPROCESSED_H_
