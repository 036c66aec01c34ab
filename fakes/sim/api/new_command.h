// What every clEnqueue* call has in common: the checks of its queue, wait list and memory objects,
// and handing the command to the scheduler.

#ifndef CLRIG_FAKES_SIM_API_NEW_COMMAND_H_
#define CLRIG_FAKES_SIM_API_NEW_COMMAND_H_

#include <functional>
#include <memory>
#include <optional>

#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {

struct EventParameters {
  cl_uint wait_count = 0;
  const cl_event* wait_list = nullptr;
  cl_event* event = nullptr;
};

// Leaves no trace in the queue unless it is submitted.
class NewCommand {
 public:
  NewCommand(Driver& driver, const char* function, cl_command_type type, cl_command_queue queue,
             EventParameters events);

  Context& context() const { return *command_->context; }
  Device& device() const { return *command_->queue->device; }
  const Event& event() const { return *command_; }
  Event::Work& work() const { return *command_->work; }

  // Each checks that the queue's device can use the object, allocates it there, and keeps it alive
  // until the command has ended. They may unlock.
  Memory& Buffer(cl_mem raw);
  Memory& Image(cl_mem raw);
  Memory& AnyMemory(cl_mem raw);

  // The same for the SVM allocation that holds these bytes; null if there is none.
  engine::Storage* Svm(const void* pointer, size_t size);

  // The host's own bytes, unless they lie in SVM, which it then keeps alive.
  Stretch At(const void* pointer, const Rect& rect) const;

  // For a command that only moves the object: Hold keeps it alive, and Place allocates it on the
  // device, which may unlock.
  Memory& Hold(cl_mem raw);
  void Place(Memory& memory);

  // Does nothing unless the object has a copy on the host.
  void Syncs(Sync::Kind kind, const Memory& memory, const Rect& rect) const;

  // For a transfer's virtual duration.
  void Moves(size_t bytes) const;

  // For a survey: the command leaves the object's contents undefined.
  void Discards(Memory& memory) const;

  // Returns CL_SUCCESS, or refuses if the command is blocking and fails.
  cl_int Submit(std::function<void()> action, cl_bool blocking = CL_FALSE);

  // Transfers, with the checks that buffers and images share.
  cl_int SubmitRead(const Memory& from, const Rect& from_rect, void* to, const Rect& to_rect,
                    cl_bool blocking);
  cl_int SubmitWrite(const void* from, const Rect& from_rect, const Memory& to, const Rect& to_rect,
                     cl_bool blocking);
  cl_int SubmitCopy(const Memory& from, const Rect& from_rect, const Memory& to,
                    const Rect& to_rect);

  // Unchecked. The work's `from` and `to` are the caller's to set.
  cl_int SubmitBytes(const void* from, const Rect& from_rect, void* to, const Rect& to_rect,
                     cl_bool blocking);
  cl_int SubmitFill(std::vector<std::byte> pattern, std::byte* to, const Rect& rect);

 private:
  // A command is made only within a call.
  Driver& driver() const CLRIG_LOCKING(assert_capability(driver().mutex)) { return driver_; }

  Memory& Use(Memory& memory);

  void Overwrites(const void* to, const Rect& rect);
  void LogChoices(bool blocking) const;
  void Tell(ChoiceKind choice_kind, const Memory& root) const;

  Driver& driver_;
  std::shared_ptr<Event> command_;
  Events wait_list_;
  cl_event* event_out_;
  std::optional<ChoiceKind> transfer_;      // if it is a read or a write
  const std::byte* overwritten_ = nullptr;  // the start of a run of bytes that it writes
  size_t overwritten_size_ = 0;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_NEW_COMMAND_H_
