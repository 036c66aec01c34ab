// What the engine's pieces of IR have in common.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CONVENTIONS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_CONVENTIONS_H_

#include <algorithm>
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
inline constexpr std::string_view kHlsEntry = "clrig-hls";     // a kernel, whose pointers are flat
inline constexpr std::string_view kForeign = "clrig-foreign";  // of the C or C++ library

// It takes a site, a StopCode, and the fence flags or a rank.
inline constexpr const char* kStopFunction = "clrig.stop";

// Begin the names of the functions that are called before and after a collective's stop. The first
// takes a value, its shadow, its tag and an index. The second takes the index, and returns the
// rest.
inline constexpr std::string_view kGivePrefix = "clrig.give.";
inline constexpr std::string_view kTakePrefix = "clrig.take.";

// They do nothing. The first comes just before an atomic instruction, with its order, its scope
// and its order if it fails. The second comes before a fence, with its order, scope and flags.
inline constexpr const char* kOrderNote = "clrig.order";
inline constexpr const char* kFenceNote = "clrig.fence";

// Begins the name of a function of run/calls.cc.
inline constexpr std::string_view kEnginePrefix = "clrig_";
inline constexpr std::string_view kReadImageFunction = "clrig_read_image";
inline constexpr std::string_view kWriteImageFunction = "clrig_write_image";

// Begins the name of a variable of the engine's own built-in functions, or of an async copy's load.
inline constexpr std::string_view kOwnPrefix = "clrig-";

// A kernel is known by this and its name, so that none clashes with a library's function.
inline constexpr std::string_view kKernelPrefix = "kernel.";

// Ends a module's text. `!invariant.load !0` is for what stays the same while a row runs. As
// `!tbaa`, !1 is for the rest of the state, !2 for marks, and !3 for all the kernel's own memory.
// Within that, !5 is for shadows and !6 for cells. `!prof !4` is for a branch that is nearly always
// taken.
inline constexpr std::string_view kSharedMetadata = R"(
!0 = !{}
!1 = !{!11, !11, i64 0}
!2 = !{!12, !12, i64 0}
!3 = !{!13, !13, i64 0}
!4 = !{!"branch_weights", i32 100000, i32 1}
!5 = !{!15, !15, i64 0}
!6 = !{!16, !16, i64 0}
!10 = !{!"clrig"}
!11 = !{!"state", !10, i64 0}
!12 = !{!"marks", !10, i64 0}
!13 = !{!"memory", !10, i64 0}
!15 = !{!"shadow", !13, i64 0}
!16 = !{!"cells", !13, i64 0}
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

// Whether the kernel calls a built-in function that has this in its name.
inline bool CallsFunctionWith(const Ir& ir, std::string_view part) {
  return std::ranges::any_of(ir.Functions(), [&](Value function) {
    return IsMarked(function, kTrusted) && NameOf(function).find(part) != std::string::npos;
  });
}

inline bool IsStop(Value instruction) { return IsCallOf(instruction, kStopFunction); }

// Four bits for each member, and then the size.
inline uint32_t StopCode(Stop::Kind kind, Collective collective = {}) {
  return static_cast<uint32_t>(kind) | static_cast<uint32_t>(collective.operation) << 4 |
         static_cast<uint32_t>(collective.combiner) << 8 |
         static_cast<uint32_t>(collective.number) << 12 | uint32_t{collective.size} << 16;
}

inline Stop StopOf(Value call) {
  const auto number = [&](unsigned i) {
    return static_cast<uint32_t>(
        NumberOf(llvm::GetOperand(call, i)).value_or(Stop::kComputedFences));
  };
  const uint32_t code = number(1);
  Stop stop{static_cast<Stop::Kind>(code & 15), number(0)};
  (stop.IsRanked() ? stop.rank : stop.fences) = number(2);
  stop.collective = {static_cast<Collective::Operation>(code >> 4 & 15),
                     static_cast<Collective::Combiner>(code >> 8 & 15),
                     static_cast<Collective::Number>(code >> 12 & 15),
                     static_cast<uint8_t>(code >> 16)};
  return stop;
}

// Whether it is sure to order that memory.
inline bool Fences(const Stop& stop, Domain domain) {
  return stop.fences != Stop::kComputedFences && (stop.fences & BitOf(domain)) != 0;
}

inline bool IsOwn(Value value) { return NameOf(value).starts_with(kOwnPrefix); }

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
