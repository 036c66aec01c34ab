// What a launch did to its memory. An engine that sees every access gives exact sets. Another can
// only estimate them, at a cost, so those who ask say how much the answer is needed.

#ifndef CLRIG_FAKES_MODEL_FOOTPRINT_H_
#define CLRIG_FAKES_MODEL_FOOTPRINT_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "clrig/fakes/model/byte_set.h"

namespace clrig::internal {

// Requests or questions that repeat, as those from one place in a loop do. Estimates become rarer
// as a series goes on; exact footprints pay it no heed.
struct Series {
  // The asker's.
  std::atomic<uint64_t> length = 0;      // with the present one
  std::atomic<bool> is_settled = false;  // further answers would add little

  // The engine's.
  std::atomic<size_t> cost = 0;
};

// Made before a launch runs.
struct FootprintRequest {
  // Whether there will be questions about it.
  enum class Need { kNone, kUnlikely, kLikely, kCertain };

  Need need = Need::kNone;
  std::shared_ptr<Series> series{};  // may be null

  // An exact footprint then leaves out of what was read all that the launch had itself written by
  // then. That tells `a += 1` from `a = 0; a += 1`, and is slow.
  bool wants_inputs = false;
};

// Offsets count from the start of an argument's memory object, or of its SVM allocation.
// Thread-safe; needs no lock of the simulator's, and must not outlive it.
class Footprint {
 public:
  enum class Precision {
    kExact,
    kEstimated,
    kPassedOver,  // nothing is known, since the need did not justify the cost
  };
  enum class Touch { kNone, kRead, kWritten, kUnknown };

  struct Accesses {
    ByteSet read{};
    ByteSet written{};
    ByteSet atomic{};  // those of the two above that only atomic functions touched
  };

  struct Question {
    // The answer is then never kWritten: it tells `a += 1` from `a = 1`.
    bool only_reads = false;
    Series* series = nullptr;
  };

  explicit Footprint(Precision precision, std::vector<Accesses> arguments = {})
      : precision_(precision), arguments_(std::move(arguments)) {}
  virtual ~Footprint() = default;

  Precision precision() const { return precision_; }

  // All of them if it is exact. Otherwise those that are certain at no further cost.
  virtual Accesses Of(size_t argument) const;
  virtual Accesses Within(size_t argument, ByteSet::Run window) const;

  // Strided accesses take far more memory as sets than the bytes that they touch. A window from
  // `begin` to here, which is further on, takes little.
  virtual size_t WindowEnd(size_t /*argument*/, size_t /*begin*/) const { return SIZE_MAX; }

  // Whether the launch wrote any of these bytes, or else read any. An estimate may take as long as
  // several launches, of which the program sees nothing.
  virtual Touch Touches(size_t argument, const ByteSet& bytes, const Question& question) const;

 private:
  const Precision precision_;
  const std::vector<Accesses> arguments_;
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_FOOTPRINT_H_
