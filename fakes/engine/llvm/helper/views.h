// The helper's mappings of shared memory. Each lies between pages that can be read but not written,
// since correct kernels are known to load a little past the end, and beyond those nothing is mapped
// as far as a 32-bit index reaches. So a fault's address tells which buffer was meant.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_VIEWS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_VIEWS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"

namespace clrig::internal::helper {

struct View {
  std::byte* start;
  size_t size;
  size_t reach;  // how far from it an address is still taken for its own
};

class Views {
 public:
  Views() = default;
  Views(const Views&) = delete;
  Views& operator=(const Views&) = delete;
  ~Views() { UnmapAll(); }

  // Valid until the next call. Throws std::runtime_error.
  void Map(const std::vector<Region>& regions, std::vector<View>& views);

  void Forget(const Extent& extent);

 private:
  using Key = std::tuple<uint64_t, uint64_t, uint64_t>;  // offset, size, address

  View MapAnew(const Region& region);
  void UnmapAll();
  static void Unmap(const View& view);

  std::map<Key, View> mappings_;
  size_t next_place_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_VIEWS_H_
