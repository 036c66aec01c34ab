// What the simulator has to tell the test.

#ifndef CLRIG_FAKES_SIM_OBJECTS_JOURNAL_H_
#define CLRIG_FAKES_SIM_OBJECTS_JOURNAL_H_

#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/device/device_observer.h"
#include "clrig/fakes/sim/history.h"

namespace clrig::internal::sim {

// Needs the driver's lock. Both lists are bounded, so that a long run takes flat memory.
class Journal {
 public:
  enum class News { kFailure, kLimit, kPauseRanOut, kLaunchEnded };

  explicit Journal(size_t history_limit) : history_limit_(history_limit) {}

  void Record(CommandRecord record);
  const std::deque<CommandRecord>& history() const { return history_; }

  // The program's fault, and a shortcoming of clrig's own. TakeFailures returns both.
  void Fail(std::string message) { Add(News::kFailure, std::move(message)); }
  void HitLimit(std::string message) { Add(News::kLimit, std::move(message)); }
  std::vector<std::string> TakeFailures();

  void NotePauseRanOut();
  bool pause_ran_out() const { return pause_ran_out_; }

  // Hears the news as it happens, under the driver's lock, so that a crash cannot lose it.
  std::function<void(News, const std::string&)> listener;

  // Hears of each command's end, under the driver's lock, with the serial number of its call.
  std::function<void(uint64_t, const CommandRecord&)> tracer;

  // The checker above the simulator, if there is one.
  std::shared_ptr<DeviceObserver> observer;

 private:
  void Add(News news, std::string message);

  const size_t history_limit_;
  std::deque<CommandRecord> history_;
  std::vector<std::string> failures_;
  size_t dropped_failures_ = 0;
  bool pause_ran_out_ = false;
};

std::string MessageOf(const std::exception_ptr& exception);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_OBJECTS_JOURNAL_H_
