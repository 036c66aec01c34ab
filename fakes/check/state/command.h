// A command or a user event, as the program asked for it. Guarded by the checker's lock.

#ifndef CLRIG_FAKES_CHECK_STATE_COMMAND_H_
#define CLRIG_FAKES_CHECK_STATE_COMMAND_H_

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "clrig/fakes/device/device_observer.h"
#include "fakes/check/state/clock.h"
#include "fakes/check/state/objects.h"
#include "fakes/check/state/range_index.h"
#include "fakes/check/state/slots.h"

namespace clrig::internal::check {

struct RaceCandidate;

struct Access {
  static constexpr size_t kExact = SIZE_MAX;

  // Otherwise the command only may touch these bytes, through this argument.
  bool IsExact() const { return argument == kExact; }

  // Whether its bytes are known by the time that its command has run. It must have a command.
  bool IsKnowable() const;

  bool MayWrite() const { return writes || may_write_indirectly; }

  std::shared_ptr<Memory> memory;  // null for the host's own
  Rect rect;                       // in the memory's space, or addresses
  Range range;                     // around `rect`
  AccessMap* space = nullptr;
  bool writes = false;

  // It is SVM behind a const parameter, which an observed kernel may yet write through a stored
  // pointer. Only a footprint that shows such a write makes a finding of it.
  bool may_write_indirectly = false;

  // It is a migration whose bytes a kernel may find on the device without it.
  bool may_be_needless = false;

  size_t argument = kExact;
  size_t svm_address = 0;  // that the argument points to, if it is a pointer into SVM

  // AccessMap's.
  Command* command = nullptr;
  std::optional<RangeIndex<Access*>::Place> place{};

  // Earlier accesses that it has taken the place of. Each lasts until its command is done.
  struct Replaced {
    CommandPtr command;
    Access* access;
  };
  std::vector<Replaced> replaced{};
};

// What comes before a command, in a form that outlasts its place in the order.
struct Past {
  // It may leave out what was done when the command was issued.
  bool Holds(Stamp other) const {
    return other.lane == stamp.lane ? other.time < stamp.time : clock.Covers(other);
  }

  Stamp stamp;
  Clock clock;
};

struct Command : std::enable_shared_from_this<Command> {
  enum class Kind : uint8_t {
    kOther,
    kMarker,
    kBarrier,
    kMap,
    kUnmap,
    kMigration,
    kMigrationToHost,
    kHostCode,
    kUserEvent
  };
  enum class State : uint8_t {
    kGated,  // behind a user event, so what comes before it is not settled yet
    kPending,
    kPolled,  // complete, as the host has seen by a means that orders nothing
    kDone,    // before all that is enqueued from now on
  };
  enum class Run : uint8_t { kNotYet, kRecording, kRecorded, kUnrecorded, kPassedOver };

  bool IsKnownComplete() const { return state >= State::kPolled; }
  bool IsObserved() const { return kernel && kernel->is_observed; }
  bool IsFlushed() const { return !queue || number <= queue->flushed_through; }

  // Whether the program has put the command with this stamp before this one, which must be issued
  // and not done. If the other is done, it may say either.
  bool Follows(Stamp other);
  Past TakePast();

  // `kernel "blur"`, or the call's name.
  std::string Name() const { return kernel ? kernel->Name() : site.function; }
  Finding::Call As(std::string role) const {
    return site.As(std::move(role), queue ? queue->Name() : "");
  }

  Site site;
  std::thread::id thread;
  std::shared_ptr<Queue> queue;  // null for a user event
  std::shared_ptr<const Kernel> kernel;
  std::shared_ptr<Mapping> mapping;   // that it makes or ends
  std::shared_ptr<Event> user_event;  // until it is set
  std::weak_ptr<Event> event;
  std::vector<Access> accesses;
  Kind kind = Kind::kOther;
  bool blocking = false;
  bool stays_on_host = false;  // of a buffer's two copies, it touches only the host's
  bool was_issued = false;
  bool is_followed = false;     // a rule wants to hear when the simulator runs it
  bool wants_evidence = false;  // a rule wants to hear of its call's end and its footprint
  bool is_contested = false;    // a rule will ask its footprint, though it has no candidates
  bool accepted = false;        // its call has returned
  bool cancelled = false;       // it will not run
  bool doubtful = false;  // another thread used its queue during the call, so its place is a guess

  // Order's.
  State state = State::kGated;
  bool was_dropped = false;    // it is done only in that nothing needs it any more
  uint64_t number = 0;         // in its queue
  Stamp stamp;                 // no time while it is gated
  std::optional<Clock> clock;  // from when Follows first needs it
  Commands prerequisites;      // once it is issued, the latest first
  Commands gated_dependants;
  size_t gates = 0;
  std::list<CommandPtr>::iterator place;

  // Evidence's.
  Run run = Run::kNotYet;
  std::shared_ptr<const Footprint> footprint;
  std::vector<std::shared_ptr<RaceCandidate>> candidates;

  Slots slots;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_COMMAND_H_
