// Pointers to the generic address space.
//
// All memory has its place in one range of addresses, so a cast changes no bit. What the compiler
// cannot tell of a pointer's memory, the engine tells by its address.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_SPACES_GENERIC_POINTERS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_SPACES_GENERIC_POINTERS_H_

#include <string_view>

#include "clrig/fakes/engine/llvm/helper/observations.h"
#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// Of run/calls.cc.
inline constexpr std::string_view kSpaceTestFunction = "clrig_is_in";

// The pointer's address space. For a generic one, that of all it may have been made from, if they
// agree.
AddressSpace SpaceBehind(Value pointer);

// Null, or what a wrong cast gives.
bool PointsNowhere(Value pointer);

// Replaces to_global, to_local, to_private and get_fence. A cast to a named space now gives a
// MiscastAddress for other memory, so the checks can trust a named pointer's type.
void LowerSpaceTests(Ir& ir);

// Drops the tests that inlining has shown to pass, so that their pointers can be traced.
void DropPassedSpaceTests(const Ir& ir);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_SPACES_GENERIC_POINTERS_H_
