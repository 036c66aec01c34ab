#include "clrig/fakes/model/byte_set.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace clrig::internal {

ByteSet::ByteSet(const Rect& rect) {
  for (size_t row = 0; row < rect.RowCount(); ++row)
    Append({rect.RowStart(row), rect.RowStart(row) + rect.width});
}

void ByteSet::Append(Run run) {
  if (run.begin >= run.end) return;
  if (!runs_.empty() && runs_.back().end == run.begin) {
    runs_.back().end = run.end;
  } else {
    runs_.push_back(run);
  }
}

ByteSet ByteSet::Differences(std::span<const std::byte> a, std::span<const std::byte> b) {
  constexpr size_t kBlock = 256;
  ByteSet set;
  for (size_t begin = 0; begin < a.size(); begin += kBlock) {
    const size_t end = std::min(a.size(), begin + kBlock);
    if (std::memcmp(&a[begin], &b[begin], end - begin) == 0) continue;
    for (size_t i = begin; i < end; ++i) {
      if (a[i] != b[i]) set.Append({i, i + 1});
    }
  }
  return set;
}

ByteSet ByteSet::Shifted(size_t distance) const {
  ByteSet set = *this;
  for (Run& run : set.runs_) run = {run.begin + distance, run.end + distance};
  return set;
}

ByteSet operator&(const ByteSet& a, const ByteSet& b) {
  ByteSet set;
  for (auto i = a.runs_.begin(), j = b.runs_.begin(); i != a.runs_.end() && j != b.runs_.end();) {
    set.Append({std::max(i->begin, j->begin), std::min(i->end, j->end)});
    ++(i->end < j->end ? i : j);
  }
  return set;
}

ByteSet ByteSet::Complement() const {
  ByteSet gaps;
  size_t begin = 0;
  for (const Run run : runs_) {
    gaps.Append({begin, run.begin});
    begin = run.end;
  }
  gaps.Append({begin, SIZE_MAX});
  return gaps;
}

ByteSet operator|(const ByteSet& a, const ByteSet& b) { return (a.Complement() - b).Complement(); }

ByteSet operator-(const ByteSet& a, const ByteSet& b) { return a & b.Complement(); }

}  // namespace clrig::internal
