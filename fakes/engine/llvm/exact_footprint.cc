#include "fakes/engine/llvm/exact_footprint.h"

#include <algorithm>
#include <utility>

namespace clrig::internal::engine {
namespace {

using helper::Stripes;

ByteSet Expanded(const std::vector<Stripes>& all) {
  std::vector<ByteSet::Run> runs;
  for (const Stripes& stripes : all) {
    for (uint64_t i = 0, begin = stripes.begin; i < stripes.count; ++i, begin += stripes.stride)
      runs.push_back({begin, begin + stripes.length});
  }
  return ByteSet(std::move(runs));
}

bool Meets(const std::vector<Stripes>& all, ByteSet::Run run) {
  const auto stripes = std::ranges::upper_bound(all, run.begin, std::less<>(), &Stripes::end);
  if (stripes == all.end()) return false;
  // The first of them that ends after the run begins.
  const uint64_t first_end = stripes->begin + stripes->length;
  const uint64_t index = run.begin < first_end ? 0 : (run.begin - first_end) / stripes->stride + 1;
  return stripes->begin + index * stripes->stride < run.end;
}

// It keeps regular patterns as they came, which is little however large they are.
class ExactFootprint final : public Footprint {
 public:
  explicit ExactFootprint(std::vector<helper::Touched> touched)
      : Footprint(Precision::kExact), touched_(std::move(touched)) {}

  Accesses Of(size_t argument) const override {
    Accesses accesses;
    ByteSet plain;
    for (const helper::Touched& touched : OfArgument(argument)) {
      const ByteSet bytes = Expanded(touched.bytes);
      if (Reads(touched.access)) accesses.read = accesses.read | bytes;
      if (Writes(touched.access)) accesses.written = accesses.written | bytes;
      ByteSet& manner = IsAtomic(touched.access) ? accesses.atomic : plain;
      manner = manner | bytes;
    }
    accesses.atomic = accesses.atomic - plain;
    return accesses;
  }

  Touch Touches(size_t argument, const ByteSet& bytes, const Question& question) const override {
    Touch touch = Touch::kNone;
    for (const helper::Touched& touched : OfArgument(argument)) {
      const auto meets = [&](ByteSet::Run run) { return Meets(touched.bytes, run); };
      if (std::ranges::none_of(bytes.runs(), meets)) continue;
      if (Writes(touched.access) && !question.only_reads) return Touch::kWritten;
      if (Reads(touched.access)) touch = Touch::kRead;
    }
    return touch;
  }

 private:
  std::span<const helper::Touched> OfArgument(size_t argument) const {
    return std::ranges::equal_range(touched_, argument, std::less<>(), &helper::Touched::argument);
  }

  const std::vector<helper::Touched> touched_;  // by argument
};

}  // namespace

std::shared_ptr<const Footprint> MakeExactFootprint(std::vector<helper::Touched> touched) {
  return std::make_shared<ExactFootprint>(std::move(touched));
}

}  // namespace clrig::internal::engine
