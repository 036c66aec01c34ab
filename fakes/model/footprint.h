// What a launch did to its memory.

#ifndef CLRIG_FAKES_MODEL_FOOTPRINT_H_
#define CLRIG_FAKES_MODEL_FOOTPRINT_H_

#include <cstddef>

#include "clrig/fakes/model/byte_set.h"

namespace clrig::internal {

// A launch that has run, with its memory as it was before and after. Offsets count from the start
// of an argument's memory object, or of its SVM allocation. Thread-safe; needs no lock of the
// simulator's, and must not outlive it.
class Footprint {
 public:
  enum class Touch { kNone, kRead, kWritten, kUnknown };

  virtual ~Footprint() = default;

  // The memory that it holds.
  virtual size_t size() const = 0;

  virtual ByteSet Changed(size_t argument) const = 0;

  // Runs the kernel again on copies, with these bytes altered, to see whether it writes any of them
  // or computes something else. The program sees nothing of it. Unknown if a plain rerun differs
  // too.
  virtual Touch Probe(size_t argument, const ByteSet& bytes) const = 0;

  // The same where only a read matters, so it is never kWritten: it tells `a += 1` from `a = 1`.
  virtual Touch ProbeRead(size_t argument, const ByteSet& bytes) const = 0;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_FOOTPRINT_H_
