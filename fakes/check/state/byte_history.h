// Which command has last written each byte of a space, and which have read it since.

#ifndef CLRIG_FAKES_CHECK_STATE_BYTE_HISTORY_H_
#define CLRIG_FAKES_CHECK_STATE_BYTE_HISTORY_H_

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "fakes/check/state/evidence.h"

namespace clrig::internal::check {

// An access costs about as much as it has runs of bytes, however many others are unordered with it.
class ByteHistory {
 public:
  // One access. It lives for as long as a later one may race with it.
  struct Use {
    static constexpr uint64_t kNotYet = UINT64_MAX;

    bool Precedes(const Use& later) const {
      return done_at < later.past.stamp.time || later.past.Holds(past.stamp);
    }
    bool WasPolledBefore(const Use& later) const { return completed_at < later.past.stamp.time; }

    RaceSide side;
    Past past;

    // All that precedes it is done, or is this command or comes before it. Commands that run side
    // by side share it. Nothing if all is done.
    std::optional<Stamp> anchor{};

    // The time of the latest command that had been issued by then.
    uint64_t completed_at = kNotYet;
    uint64_t done_at = kNotYet;
  };
  using UsePtr = std::shared_ptr<const Use>;

  struct Meeting {
    UsePtr earlier;
    Conflict conflict;
  };

  // Uses must come in the order of their issue. Returns its conflicts with those that do not
  // precede it, or a few of them if they are many.
  std::vector<Meeting> Add(const UsePtr& use, const Footprint::Accesses& touched);

 private:
  // A list, the latest first. Segments share its tail.
  struct Mark;
  using MarkPtr = std::shared_ptr<Mark>;

  struct Segment {
    size_t end;
    MarkPtr marks;
  };
  using Segments = std::map<size_t, Segment>;  // by their beginning

  class Search;

  template <class Change>
  static void Repaint(Segments& segments, const ByteSet& bytes, const Change& change);
  static MarkPtr Extended(MarkPtr marks, const UsePtr& use);
  static void Extend(Segments& segments, const ByteSet& bytes, const UsePtr& use);

  // By whether they are atomic. An atomic access stands for no plain one, nor for one that does not
  // precede it, since to meet it may be only a warning.
  std::array<Segments, 2> writers_;
  std::array<Segments, 2> readers_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_BYTE_HISTORY_H_
