#include "fakes/sim/objects/journal.h"

#include <utility>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal::sim {

void Journal::Subscribe(DeviceListener& listener) {
  listeners_.push_back(&listener);
  if (listener.WantsChoices()) surveyors_.push_back(&listener);
}

void Journal::Unsubscribe(DeviceListener& listener) {
  std::erase(listeners_, &listener);
  std::erase(surveyors_, &listener);
}

void Journal::Record(uint64_t call, CommandRecord record) {
  for (DeviceListener* listener : listeners_)
    listener->Ended({call, !record.kernel.empty(), record.status, record.end - record.start});
  history_.push_back(std::move(record));
  if (history_.size() > history_limit_) history_.pop_front();
}

void Journal::NotePauseRanOut() {
  if (std::exchange(pause_ran_out_, true)) return;
  for (DeviceListener* listener : listeners_) listener->PauseRanOut();
}

void Journal::NoteChoice(const Choice& choice) {
  for (DeviceListener* surveyor : surveyors_) surveyor->Chose(choice);
}

void Journal::NoteOfRun(ChoiceKind choice_kind) {
  const unsigned bit = 1U << static_cast<unsigned>(choice_kind);
  if (!wants_choices() || (noted_of_run_ & bit) != 0) return;
  noted_of_run_ |= bit;
  NoteChoice({choice_kind});
}

void Journal::Fail(std::string message) {
  for (DeviceListener* listener : listeners_) listener->Failed(message);
  Keep(std::move(message));
}

void Journal::HitLimit(std::string message) {
  for (DeviceListener* listener : listeners_) listener->HitLimit(message);
  Keep(std::move(message));
}

void Journal::Keep(std::string failure) {
  constexpr size_t kLimit = 20;
  if (failures_.size() < kLimit) {
    failures_.push_back(std::move(failure));
  } else {
    ++dropped_failures_;
  }
}

std::vector<std::string> Journal::TakeFailures() {
  if (dropped_failures_ > 0)
    failures_.push_back("and " + Count(std::exchange(dropped_failures_, 0), "more failure"));
  return std::exchange(failures_, {});
}

}  // namespace clrig::internal::sim
