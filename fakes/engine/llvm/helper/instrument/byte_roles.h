// Tells a write's data from its padding, which may well be undefined.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_BYTE_ROLES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_BYTE_ROLES_H_

#include <string>

#include "fakes/engine/llvm/helper/compile/accesses.h"

namespace clrig::internal::helper {

// As Site::byte_roles.
std::string ByteRolesOf(const MemoryAccess& write);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_BYTE_ROLES_H_
