// The helper program, embedded so that a library needs no other file beside it.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_EXECUTABLE_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_EXECUTABLE_H_

#include <string_view>

namespace clrig::internal::helper {

std::string_view Executable();

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_EXECUTABLE_H_
