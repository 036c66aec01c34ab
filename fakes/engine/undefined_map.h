// Which bytes of some memory are undefined, and why.
//
// A run of bytes costs the same at any length. Only a block that is too mixed for a few runs has a
// bit for each byte and cause.

#ifndef CLRIG_FAKES_ENGINE_UNDEFINED_MAP_H_
#define CLRIG_FAKES_ENGINE_UNDEFINED_MAP_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "clrig/fakes/engine/provenance.h"
#include "clrig/fakes/model/rect.h"

namespace clrig::internal::engine {

class UndefinedMap {
 public:
  static constexpr size_t kBlockSize = 4096;

  using Cause = std::shared_ptr<const Provenance>;

  struct Part {
    size_t begin;
    size_t end;
    Cause cause;
    std::string mask{};  // a bit for each byte, the lowest first, or empty for all
  };

  bool empty() const { return runs_.empty() && blocks_.empty(); }

  // The mask may begin with `skipped` bits for bytes before the part.
  void Add(const Part& part, size_t skipped = 0);
  void Define(size_t begin, size_t end);
  void Define(const Rect& rect);

  // The rectangles have the same shape, and no byte in common if `from` is this map.
  void Copy(const UndefinedMap& from, const Rect& from_rect, const Rect& to_rect);

  // Defines all the rest.
  void KeepLongestRuns(size_t count);

  // By their beginnings. The first and the last byte of each are undefined. Only parts with masks
  // overlap, and those are no longer than a block.
  std::vector<Part> Within(size_t begin, size_t end) const;

  // Whether any byte of the range may be undefined.
  bool MayHave(size_t begin, size_t end) const;

 private:
  struct Run {
    size_t begin;
    Cause cause;
  };
  struct Layer {
    Cause cause;
    std::array<uint64_t, kBlockSize / 64> bits{};
  };
  using Block = std::vector<Layer>;

  void AddRun(size_t begin, size_t end, const Cause& cause);
  void CutRuns(size_t begin, size_t end);
  void AddToBlock(size_t index, const Part& part, size_t skipped);
  Block& MakeBlock(size_t index);
  void MakeBlockIfCrowded(size_t index);
  static Layer& LayerOf(Block& block, const Cause& cause);

  std::map<size_t, Run> runs_;      // by their ends; none reaches into a block
  std::map<size_t, Block> blocks_;  // by their numbers; none is empty, nor is a layer
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_UNDEFINED_MAP_H_
