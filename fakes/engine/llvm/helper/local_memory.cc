#include "fakes/engine/llvm/helper/local_memory.h"

#include <array>
#include <cerrno>
#include <span>

namespace clrig::internal::helper {
namespace {

constexpr size_t kAlignment = 128;

// Larger than any value argument, whose memory POCL takes in the same way.
constexpr size_t kPadding = size_t{64} << 10;

struct Offer {
  void* memory;
  size_t size;
};

struct Offers {
  std::span<const Offer> All() const { return {list.data(), count}; }

  std::array<Offer, 64> list;
  size_t count;
};

// Constant-initialised, since the allocator is called before main.
thread_local Offers offers;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

}  // namespace

size_t OfferLocalMemory(void* memory, size_t size) {
  if (offers.count == offers.list.size()) return size;
  // Each is larger than the one before, so no two are alike.
  const size_t base = offers.count == 0 ? kPadding : offers.All().back().size;
  const size_t made_up = base + (size / kAlignment + 1) * kAlignment;
  offers.list[offers.count++] = {memory, made_up};
  return made_up;
}

void WithdrawLocalMemory() { offers.count = 0; }

}  // namespace clrig::internal::helper

// NOLINTBEGIN: the C library chose these names.
extern "C" {

void* __libc_memalign(size_t alignment, size_t size);
void __libc_free(void* memory);

int posix_memalign(void** memory, size_t alignment, size_t size) noexcept {
  using clrig::internal::helper::kAlignment;
  for (const auto& offer : clrig::internal::helper::offers.All()) {
    if (alignment != kAlignment || size != offer.size) continue;
    *memory = offer.memory;
    return 0;
  }
  *memory = __libc_memalign(alignment, size);
  return *memory == nullptr ? ENOMEM : 0;
}

void free(void* memory) noexcept {
  for (const auto& offer : clrig::internal::helper::offers.All()) {
    if (memory == offer.memory) return;
  }
  __libc_free(memory);
}
}
// NOLINTEND
