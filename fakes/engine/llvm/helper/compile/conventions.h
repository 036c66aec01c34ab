// What the engine's pieces of IR have in common.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CONVENTIONS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CONVENTIONS_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "fakes/engine/llvm/helper/compile/ir.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

// Marks on functions.
inline constexpr std::string_view kTrusted = "clrig-trusted";      // its code is not the user's
inline constexpr std::string_view kWorkItemFunction = "clrig-id";  // it only reads IDs and sizes
inline constexpr std::string_view kTakesSite = "clrig-site";       // as its first argument, an i32

inline constexpr const char* kBarrierFunction = "clrig.barrier";

// A kernel is known by this and its name, so that none clashes with a library's function.
inline constexpr std::string_view kKernelPrefix = "kernel.";

// Ends a module's text. `!invariant.load !0` is for what stays the same while a row runs. As
// `!tbaa`, !1 is for the rest of the state, !2 for marks, and !3 for all the kernel's own memory.
// `!prof !4` is for a branch that is nearly always taken.
inline constexpr std::string_view kSharedMetadata = R"(
!0 = !{}
!1 = !{!11, !11, i64 0}
!2 = !{!12, !12, i64 0}
!3 = !{!13, !13, i64 0}
!4 = !{!"branch_weights", i32 100000, i32 1}
!10 = !{!"clrig"}
!11 = !{!"state", !10, i64 0}
!12 = !{!"marks", !10, i64 0}
!13 = !{!"memory", !10, i64 0}
)";

// A constant expression for the address of a part of the state.
inline std::string InState(size_t offset) {
  return "getelementptr (i8, ptr @clrig.state, i64 " + std::to_string(offset) + ")";
}

inline bool IsUsers(Value function) {
  return llvm::IsDeclaration(function) == 0 && !IsMarked(function, kTrusted);
}

inline std::vector<Value> UsersFunctions(const Ir& ir) {
  std::vector<Value> functions = ir.Functions();
  std::erase_if(functions, [](Value function) { return !IsUsers(function); });
  return functions;
}

inline bool IsBarrier(Value instruction) {
  Value callee = CalleeOf(instruction);
  return callee != nullptr && NameOf(callee) == kBarrierFunction;
}

inline AddressSpace SpaceOf(Value pointer) {
  return static_cast<AddressSpace>(llvm::GetPointerAddressSpace(llvm::TypeOf(pointer)));
}

// The struct that a parameter passes by value, through a pointer. Null for any other parameter.
inline Type StructByValue(Value function, unsigned index) {
  llvm::Attribute by_value =
      llvm::GetEnumAttributeAtIndex(function, index + 1, AttributeKind("byval"));
  return by_value == nullptr ? nullptr : llvm::GetTypeAttributeValue(by_value);
}

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CONVENTIONS_H_
