// Any set of offsets into some memory.

#ifndef CLRIG_FAKES_MODEL_BYTE_SET_H_
#define CLRIG_FAKES_MODEL_BYTE_SET_H_

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "clrig/fakes/model/rect.h"

namespace clrig::internal {

class ByteSet {
 public:
  struct Run {
    size_t begin;
    size_t end;
  };

  ByteSet() = default;
  explicit ByteSet(const Rect& rect);

  // The runs must be as runs() gives them.
  explicit ByteSet(std::vector<Run> runs) : runs_(std::move(runs)) {}

  // The offsets at which two spans of one size differ.
  static ByteSet Differences(std::span<const std::byte> a, std::span<const std::byte> b);

  bool empty() const { return runs_.empty(); }

  // From the first offset to just past the last. The set must not be empty.
  Run Bounds() const { return {runs_.front().begin, runs_.back().end}; }

  // Each offset plus `distance`, which may wrap round to stand for a negative one.
  ByteSet Shifted(size_t distance) const;

  friend ByteSet operator&(const ByteSet& a, const ByteSet& b);
  friend ByteSet operator|(const ByteSet& a, const ByteSet& b);
  friend ByteSet operator-(const ByteSet& a, const ByteSet& b);

  // In rising order, and apart from each other.
  const std::vector<Run>& runs() const { return runs_; }

 private:
  void Append(Run run);
  ByteSet Complement() const;

  std::vector<Run> runs_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_BYTE_SET_H_
