// What the simulator has to tell the test, and those who listen.

#ifndef CLRIG_FAKES_SIM_OBJECTS_JOURNAL_H_
#define CLRIG_FAKES_SIM_OBJECTS_JOURNAL_H_

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "clrig/fakes/device/device_listener.h"
#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/sim/history.h"

namespace clrig::internal::sim {

// Needs the driver's lock. Both lists are bounded, so that a long run takes flat memory.
class Journal {
 public:
  explicit Journal(size_t history_limit) : history_limit_(history_limit) {}

  void Subscribe(DeviceListener& listener);
  void Unsubscribe(DeviceListener& listener);

  // `call` is the serial number of the one that enqueued the command.
  void Record(uint64_t call, CommandRecord record);
  const std::deque<CommandRecord>& history() const { return history_; }

  // The program's fault, and a shortcoming of clrig's own. TakeFailures returns both.
  void Fail(std::string message);
  void HitLimit(std::string message);
  std::vector<std::string> TakeFailures();

  void NotePauseRanOut();
  bool pause_ran_out() const { return pause_ran_out_; }

  bool wants_choices() const { return !surveyors_.empty(); }
  void NoteChoice(const Choice& choice);

  // For what holds of the whole run. It is told once.
  void NoteOfRun(ChoiceKind choice_kind);

  // The checker above the simulator, if there is one.
  std::shared_ptr<DeviceObserver> observer;

 private:
  void Keep(std::string failure);

  const size_t history_limit_;
  std::deque<CommandRecord> history_;
  std::vector<std::string> failures_;
  size_t dropped_failures_ = 0;
  bool pause_ran_out_ = false;
  std::vector<DeviceListener*> listeners_;
  std::vector<DeviceListener*> surveyors_;  // those of them that want choices
  unsigned noted_of_run_ = 0;               // a bit for each ChoiceKind
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_OBJECTS_JOURNAL_H_
