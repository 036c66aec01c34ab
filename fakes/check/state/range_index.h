// Ranges of bytes that may overlap, searchable by the bytes.

#ifndef CLRIG_FAKES_CHECK_STATE_RANGE_INDEX_H_
#define CLRIG_FAKES_CHECK_STATE_RANGE_INDEX_H_

#include <algorithm>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>

namespace clrig::internal::check {

struct Range {
  bool Contains(Range other) const { return begin <= other.begin && other.end <= end; }
  bool Overlaps(Range other) const { return begin < other.end && other.begin < end; }
  size_t size() const { return end - begin; }

  size_t begin = 0;
  size_t end = 0;
};

// Ranges are grouped by the power of two of their size, so a search knows how far back in each
// group an overlapping one can begin.
template <class T>
class RangeIndex {
  struct Key {
    // NOLINTNEXTLINE(modernize-use-nullptr): a false alarm on every defaulted <=>
    friend auto operator<=>(const Key&, const Key&) = default;

    unsigned size_bits;
    size_t begin;
    uint64_t tag;
  };
  struct Entry {
    size_t end;
    T value;
  };
  using Entries = std::multimap<Key, Entry>;

 public:
  using Place = Entries::iterator;

  // The range must not be empty.
  Place Insert(Range range, T value, uint64_t tag = 0) {
    const auto size_bits = static_cast<unsigned>(std::bit_width(range.size()));
    return entries_.emplace(Key{size_bits, range.begin, tag}, Entry{range.end, std::move(value)});
  }

  void Erase(Place place) { entries_.erase(place); }
  bool empty() const { return entries_.empty(); }

  // Calls `visit` with each value whose range overlaps, until it returns false. Of equal ranges the
  // latest comes first.
  template <class Visit>
  void ForEach(Range range, const Visit& visit) const {
    for (auto next = entries_.end(); next != entries_.begin();) {
      const unsigned size_bits = std::prev(next)->first.size_bits;
      const size_t longest =
          std::numeric_limits<size_t>::max() >> (std::numeric_limits<size_t>::digits - size_bits);
      const Key first{size_bits, range.begin - std::min(range.begin, longest), 0};
      next = entries_.lower_bound({size_bits, range.end, 0});
      while (next != entries_.begin() && !(std::prev(next)->first < first)) {
        --next;
        if (next->second.end > range.begin && !visit(next->second.value)) return;
      }
      next = entries_.lower_bound({size_bits, 0, 0});
    }
  }

  // The same for the earlier values with the tag, the beginning and about the size of this one.
  template <class Visit>
  void ForEachLike(Place place, const Visit& visit) const {
    for (auto next = place; next != entries_.begin();) {
      --next;
      if (next->first != place->first || !visit(next->second.value)) return;
    }
  }

 private:
  Entries entries_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_RANGE_INDEX_H_
