// The happens-before order that the program has asked for, whatever order the device takes.
//
// The host is one clock: what any thread has waited for is done, comes before all that is enqueued
// later, and leaves the graph. A command behind a user event is issued only when the event is set,
// since it also comes after all that the host has waited for by then.

#ifndef CLRIG_FAKES_CHECK_STATE_ORDER_H_
#define CLRIG_FAKES_CHECK_STATE_ORDER_H_

#include <list>
#include <span>
#include <vector>

#include "fakes/check/state/command.h"

namespace clrig::internal::check {

// Needs the checker's lock.
class Order {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;

    // Its stamp and prerequisites are final. It is not called for a cancelled command.
    virtual void Issued(Command& command) = 0;

    // Otherwise it may be given up on, once later commands have taken its place.
    virtual bool IsNeeded(const Command& command) const = 0;

    // Called once. Unless `certain`, the command has only been given up on, and may yet run.
    virtual void Completed(Command& command, bool certain) = 0;

    // Called once, after Completed.
    virtual void Done(Command& command) = 0;
  };

  explicit Order(Listener& listener) : listener_(listener) {}
  Order(const Order&) = delete;
  Order& operator=(const Order&) = delete;
  ~Order();

  // Before the call is forwarded, since the command may run within it.
  void Add(const CommandPtr& command, std::span<const CommandPtr> wait_list);

  // For a command whose call has failed.
  void Withdraw(Command& command);

  void SetUserEvent(Command& event, bool succeeded);

  // Both apply to all that comes before as well.
  void Finish(Commands commands, bool certain);
  void SeeComplete(const CommandPtr& command);

  bool HasPending() const { return !issued_.empty(); }

  // For when the program orders commands in a way that the table does not show.
  void FinishAll(const Context* only_in = nullptr);

 private:
  struct Lane {
    uint64_t latest = 0;
    size_t pending = 0;
  };

  bool IsSpent(const Command& command) const;
  void DropSpent();
  void Release(Command& gate);
  void Issue(Command& command);
  void GiveStamp(Command& command);
  void Retire(Command& command, bool certain);

  Listener& listener_;
  std::list<CommandPtr> gated_;
  std::list<CommandPtr> issued_;  // oldest first
  std::vector<Lane> lanes_;
  std::vector<uint32_t> free_lanes_;
  uint64_t time_ = 0;
  size_t kept_ = 0;  // by the latest DropSpent
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_ORDER_H_
