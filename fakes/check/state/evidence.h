// Decides whether a conflict that is possible is real.
//
// The table shows only what a kernel may touch. On the simulator the launch's footprint makes the
// conflict an error or clears it. Elsewhere it stays a warning.

#ifndef CLRIG_FAKES_CHECK_STATE_EVIDENCE_H_
#define CLRIG_FAKES_CHECK_STATE_EVIDENCE_H_

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "clrig/fakes/base/mutex.h"
#include "fakes/check/state/command.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

// One side of a conflict: an access of a command, or of the host if there is none.
struct RaceSide {
  static RaceSide Of(const Access& access);

  // The host's writes to some of the bytes that `access` is about.
  static RaceSide OfHost(const Access& access, ByteSet bytes);

  CommandPtr command{};
  Access access{};
  std::optional<ByteSet> bytes{};  // if it touches fewer than the access's
  std::shared_ptr<const Footprint> footprint{};
};

// What the two were found to do, or may do.
struct Conflict {
  std::array<bool, 2> writes{};
  Range bytes{};
  bool is_proven = false;
  bool is_atomic = false;  // both use only atomic functions on the bytes, which may be legal
};

struct RaceCandidate {
  Key key;                        // with the severity of a proven finding
  std::array<RaceSide, 2> sides;  // the earlier first
  std::function<void(const RaceCandidate&, const Conflict&, Finding&)> describe;
  bool later_must_read = false;  // overwriting the bytes is then no fault
  bool any_bytes_count = false;  // each side need only touch some of its own, and one write
  bool is_atomic = false;        // of two exact sides

  // Evidence's.
  int missing = 0;
  std::optional<Ticket> unsettled{};
};

// Such a race may well be harmless.
bool ReadsBesideNeedlessMigration(const RaceCandidate& candidate, const Conflict& conflict);

// Every member but HasWork needs the checker's lock.
class Evidence {
 public:
  Evidence(Reporter& reporter, bool simulated) : reporter_(reporter), simulated_(simulated) {}

  // Whether to open the next candidate with this key. The many of a long loop are sampled, with a
  // warning, unless what both sides touch is known or observed.
  bool Wants(const Key& key, bool is_knowable);

  // For a rule that may open a candidate for each pair of pending commands.
  bool HasRoom() const;

  // Some conflicts with this key are not examined. One that is proven makes up for that.
  void LeaveUnchecked(const Key& key, const Site& site);

  void Open(RaceCandidate candidate);

  // Once the command's call has returned, whatever it returned.
  void CallEnded(Command& command) { Advance(command); }
  void Done(Command& command);

  // `rivals_possible` if a command that is enqueued later might race with this one.
  FootprintRequest WillRun(Command& command, bool awaited, bool rivals_possible, bool threaded);
  void Recorded(Command& command, std::shared_ptr<const Footprint> footprint);

  // Reports the candidates that can be decided now. Unlocks while it asks footprints.
  bool HasWork() const { return has_work_.load(std::memory_order_relaxed); }
  void Settle(Mutex& mutex) CLRIG_REQUIRES(mutex);

  // No candidate may be open.
  void Forget() {
    histories_.clear();
    launches_.clear();
  }

  void Close();

 private:
  struct History {
    Site site{};  // of the later command
    std::optional<Ticket> not_checked{};
    uint64_t opened = 0;
    Series questions{};  // settled once a conflict is proven
    bool was_decided = false;
  };

  void Advance(Command& command);
  bool Awaits(const RaceSide& side) const;
  void Decide(RaceCandidate& candidate, Mutex& mutex) CLRIG_REQUIRES(mutex);
  void LeaveUnchecked(History& history);
  Ticket Report(const RaceCandidate& candidate, const Conflict& conflict, Due due);

  Reporter& reporter_;
  const bool simulated_;
  std::map<Key, History> histories_;
  std::deque<std::shared_ptr<RaceCandidate>> ready_;
  size_t open_ = 0;
  std::atomic<bool> has_work_ = false;
  std::map<uintptr_t, std::shared_ptr<Series>> launches_;  // by call stack
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_EVIDENCE_H_
