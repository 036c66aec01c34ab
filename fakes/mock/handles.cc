#include "clrig/fakes/mock/handles.h"

#include <atomic>
#include <cstdint>

namespace clrig::internal::mock {

void* NewAddress() {
  // Short and alike from run to run, so that handles are easy to tell apart in a message.
  constexpr uintptr_t kFirst = 0xfa000010;
  constexpr uintptr_t kStep = 0x10;
  static std::atomic<uintptr_t> next = kFirst;
  return reinterpret_cast<void*>(next.fetch_add(kStep));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace clrig::internal::mock
