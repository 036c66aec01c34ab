#include "fakes/engine/llvm/helper/views.h"

#include <sys/mman.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace clrig::internal::helper {
namespace {

constexpr size_t kReadableMargin = size_t{64} << 10;

// Views are spread over addresses that nothing else in a process uses.
constexpr uintptr_t kFirstPlace = uintptr_t{1} << 44;
constexpr size_t kSpacing = size_t{64} << 30;
constexpr size_t kPlaces = 512;

}  // namespace

void Views::Map(const std::vector<Region>& regions, std::vector<View>& views) {
  if (next_place_ >= kPlaces) UnmapAll();
  views.clear();
  for (const Region& region : regions) {
    const Key key(region.extent.offset, region.extent.size, region.address);
    auto found = mappings_.find(key);
    if (found == mappings_.end()) found = mappings_.emplace(key, MapAnew(region)).first;
    views.push_back(found->second);
  }
}

View Views::MapAnew(const Region& region) {
  const size_t size = region.extent.size;
  const bool is_fixed = region.address != 0;
  const uintptr_t wanted =
      (is_fixed ? region.address : kFirstPlace + next_place_++ * kSpacing) - kMargin;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is the point
  void* const whole = mmap(reinterpret_cast<void*>(wanted), size + 2 * kMargin, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot map device memory");
  const bool is_placed = reinterpret_cast<uintptr_t>(whole) == wanted;
  std::byte* const start = static_cast<std::byte*>(whole) + kMargin;
  const View view{start, size, is_placed && !is_fixed ? kSpacing / 2 : kMargin};
  if (is_fixed && !is_placed) {
    Unmap(view);
    throw std::runtime_error("the address of an SVM allocation is taken in the helper process");
  }
  if (mprotect(start - kReadableMargin, size + 2 * kReadableMargin, PROT_READ) != 0 ||
      mmap(start, size, PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_FIXED | (size <= kDenseSize ? MAP_POPULATE : 0), kMemoryFile,
           static_cast<off_t>(region.extent.offset)) == MAP_FAILED) {
    const int error = errno;
    Unmap(view);
    throw std::system_error(error, std::generic_category(), "cannot map device memory");
  }
  return view;
}

void Views::UnmapAll() {
  for (const auto& [key, view] : mappings_) Unmap(view);
  mappings_.clear();
  next_place_ = 0;
}

void Views::Unmap(const View& view) { munmap(view.start - kMargin, view.size + 2 * kMargin); }

void Views::Forget(const Extent& extent) {
  const auto first = mappings_.lower_bound({extent.offset, 0, 0});
  const auto last = mappings_.lower_bound({extent.offset + extent.size, 0, 0});
  for (auto entry = first; entry != last; ++entry) Unmap(entry->second);
  mappings_.erase(first, last);
}

}  // namespace clrig::internal::helper
