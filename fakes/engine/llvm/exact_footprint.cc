#include "fakes/engine/llvm/exact_footprint.h"

#include <algorithm>
#include <utility>

namespace clrig::internal::engine {
namespace {

using helper::Stripes;

// Of each kind of access.
constexpr size_t kRunsInAWindow = 4096;

// Shows `visit` each run that ends after `at`, in rising order, for as long as it returns true.
template <class Visit>
void VisitRunsFrom(const std::vector<Stripes>& all, size_t at, const Visit& visit) {
  for (auto stripes = std::ranges::upper_bound(all, at, std::less<>(), &Stripes::end);
       stripes != all.end(); ++stripes) {
    const uint64_t first_end = stripes->begin + stripes->length;
    for (uint64_t i = at < first_end ? 0 : (at - first_end) / stripes->stride + 1;
         i < stripes->count; ++i) {
      const uint64_t begin = stripes->begin + i * stripes->stride;
      if (!visit(ByteSet::Run{begin, begin + stripes->length})) return;
    }
  }
}

ByteSet Expanded(const std::vector<Stripes>& all, ByteSet::Run window) {
  std::vector<ByteSet::Run> runs;
  VisitRunsFrom(all, window.begin, [&](ByteSet::Run run) {
    if (run.begin >= window.end) return false;
    runs.push_back({std::max(run.begin, window.begin), std::min(run.end, window.end)});
    return true;
  });
  return ByteSet(std::move(runs));
}

bool Meets(const std::vector<Stripes>& all, ByteSet::Run run) {
  bool meets = false;
  VisitRunsFrom(all, run.begin, [&](ByteSet::Run first) {
    meets = first.begin < run.end;
    return false;
  });
  return meets;
}

void Unite(ByteSet& set, const ByteSet& more) { set = set.empty() ? more : set | more; }

// It keeps regular patterns as they came, which is little however large they are.
class ExactFootprint final : public Footprint {
 public:
  explicit ExactFootprint(std::vector<helper::Touched> touched)
      : Footprint(Precision::kExact), touched_(std::move(touched)) {}

  Accesses Of(size_t argument) const override { return Within(argument, {0, SIZE_MAX}); }

  Accesses Within(size_t argument, ByteSet::Run window) const override {
    Accesses accesses;
    ByteSet plain;
    for (const helper::Touched& touched : OfArgument(argument)) {
      const ByteSet bytes = Expanded(touched.bytes, window);
      if (Reads(touched.access)) Unite(accesses.read, bytes);
      if (Writes(touched.access)) Unite(accesses.written, bytes);
      Unite(IsAtomic(touched.access) ? accesses.atomic : plain, bytes);
    }
    if (!accesses.atomic.empty()) accesses.atomic = accesses.atomic - plain;
    return accesses;
  }

  size_t WindowEnd(size_t argument, size_t begin) const override {
    size_t end = SIZE_MAX;
    for (const helper::Touched& touched : OfArgument(argument)) {
      size_t runs = 0;
      VisitRunsFrom(touched.bytes, begin, [&](ByteSet::Run run) {
        if (++runs == kRunsInAWindow) end = std::min(end, run.end);
        return run.end < end;
      });
    }
    return end;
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
