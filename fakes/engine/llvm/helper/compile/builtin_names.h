// The names that OpenCL C has given to its built-in functions.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_BUILTIN_NAMES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_BUILTIN_NAMES_H_

#include <string_view>
#include <utility>

namespace clrig::internal::helper {

// "vload4" and "mPU3AS1Kf" from "_Z6vload4mPU3AS1Kf". A plain symbol is all name.
std::pair<std::string_view, std::string_view> SplitSymbol(std::string_view symbol);

// It may also say yes to a name that only begins like one of a family, such as `convert_units`.
bool MayNameBuiltin(std::string_view name);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_BUILTIN_NAMES_H_
