// Puts a kernel's local arguments between guards too. POCL's `basic` device takes their memory from
// the C library at each launch, so the helper stands in for that library's allocator, and answers
// requests of sizes that it has itself made up.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_LOCAL_MEMORY_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_LOCAL_MEMORY_H_

#include <cstddef>

namespace clrig::internal::helper {

// Returns the size to give POCL for a local argument of `size` bytes, so that it gets `memory`.
size_t OfferLocalMemory(void* memory, size_t size);

void WithdrawLocalMemory();

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_LOCAL_MEMORY_H_
