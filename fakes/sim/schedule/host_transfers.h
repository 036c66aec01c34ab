// The moments at which transfers read and write the host's memory. By default both are when the
// command runs. A schedule may move them as far as a correct program cannot tell, and since the
// commands still run when they did, times and polls stay the same.

#ifndef CLRIG_FAKES_SIM_SCHEDULE_HOST_TRANSFERS_H_
#define CLRIG_FAKES_SIM_SCHEDULE_HOST_TRANSFERS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "clrig/fakes/sim/schedule.h"
#include "fakes/sim/objects/journal.h"
#include "fakes/sim/objects/objects.h"
#include "fakes/sim/schedule/held_bytes.h"

namespace clrig::internal::sim {

// Whether the command may touch host memory other than by the pointer of a read or a write.
bool SharesHostMemory(const Event& command);

// Needs the driver's lock. A command is known by its sequence number.
class HostTransfers {
 public:
  HostTransfers(const Schedule& schedule, const Journal& journal);

  // The scheduler's part.
  void Submitted(const std::shared_ptr<Event>& command, const Events& wait_list);
  void WillRun(const Event& command);
  void UserEventEnded() { sources_.DropAfter(0); }

  // The host can know that these have ended, and so has all that they waited for.
  void Reveal(const Event& event) {
    if (!unknown_.empty()) Reveal(std::vector{event.sequence});
  }
  void Reveal(const Queue& queue);
  void RevealAll();

  // For a non-blocking write, as it is enqueued.
  void TakeSource(uint64_t command, const void* from, const Rect& rect);

  // What a write and a read do when they run.
  void Send(uint64_t command, const void* from, const Rect& from_rect, void* to,
            const Rect& to_rect);
  void Deliver(uint64_t command, const void* from, const Rect& from_rect, void* to,
               const Rect& to_rect);

 private:
  struct QueueOrder {
    std::vector<uint64_t> frontier;  // all its other commands come before one of these
    uint64_t barrier = 0;
  };

  bool HasRoom(const HeldBytes& held_bytes, const Rect& rect, const report::Site& site);
  void Reveal(std::vector<uint64_t> commands);
  void RevealEarlier(uint64_t command);
  void WriteHost(const void* from, const Rect& from_rect, void* to, const Rect& to_rect);

  const Schedule& schedule_;
  const Journal& journal_;
  const bool holds_results_;
  const bool takes_sources_;
  report::Site running_;  // the call of the latest command to run
  bool was_full_ = false;

  // The commands whose end the host cannot know yet, with those that each waits for.
  std::map<uint64_t, std::vector<uint64_t>> unknown_;
  std::map<cl_command_queue, QueueOrder> queues_;
  HeldBytes results_;

  // A source is dropped as soon as something may have changed it rightly.
  HeldBytes sources_;
  std::vector<std::weak_ptr<Event>> maps_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_SCHEDULE_HOST_TRANSFERS_H_
