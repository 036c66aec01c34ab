// What every clEnqueue* call has in common.

#ifndef CLRIG_FAKES_CHECK_CALLS_NEW_COMMAND_H_
#define CLRIG_FAKES_CHECK_CALLS_NEW_COMMAND_H_

#include <memory>
#include <optional>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/refusal.h"
#include "fakes/check/calls/wait.h"
#include "fakes/check/state/checker_state.h"

namespace clrig::internal::check {

enum class Use { kRead, kWrite };

// Holds the lock, except while the call is forwarded.
class NewCommand {
 public:
  struct Events {
    cl_uint wait_count = 0;
    const cl_event* wait_list = nullptr;
    cl_event* event = nullptr;
  };

  NewCommand(CheckerState& state, cl_command_queue queue, Events events,
             cl_bool blocking = CL_FALSE, Command::Kind kind = Command::Kind::kOther);

  Command& command() const { return *command_; }
  CheckerState& state() const CLRIG_LOCKING(assert_capability(state().mutex)) { return state_; }

  // `describe` says what the command touches, and `forward` makes the call. Returns its code.
  template <class Describe, class Forward>
  cl_int Submit(const Describe& describe, const Forward& forward) {
    try {
      describe();
    } catch (const Refusal&) {
      // The parameters make no sense, so the driver will refuse them.
      command_->accesses.clear();
      command_->mapping.reset();
    }
    Begin();
    return End(WithoutLock(state().mutex, forward));
  }

  // For `describe`. `memory` is null if it is unknown, and `rect` counts from its start.
  void Map(const std::shared_ptr<Memory>& memory, const Rect& rect, cl_map_flags flags);
  void Unmap(const std::shared_ptr<Memory>& memory, const void* pointer);

  // For `describe`. Rectangles count from the start of the object. Each may throw Refusal.
  std::shared_ptr<Memory> Find(cl_mem raw) const;
  void Touch(Use use, const std::shared_ptr<Memory>& memory, const Rect& rect,
             size_t argument = Access::kExact) const;
  void Touch(Use use, cl_mem raw, const Rect& rect) const { Touch(use, Find(raw), rect); }
  void TouchAll(Use use, const std::shared_ptr<Memory>& memory,
                size_t argument = Access::kExact) const;
  void TouchHost(Use use, const void* pointer, const Rect& rect) const;

  // Returns the pixels' place in the image.
  Rect TouchPixels(Use use, cl_mem raw, const size_t* origin, const size_t* region) const;

 private:
  void Begin();
  void Enter(const Commands& wait_list);
  cl_int End(cl_int code);

  CheckerState& state_;
  const Lock lock_;
  const CommandPtr command_;  // without a queue if that is unknown
  const Events events_;
  bool is_understood_ = false;
  std::optional<Wait> wait_;
  std::shared_ptr<Memory> mapped_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_CALLS_NEW_COMMAND_H_
