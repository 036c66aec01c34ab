// What the simulator has to tell the test.

#ifndef CLRIG_FAKES_SIM_INTERNAL_JOURNAL_H_
#define CLRIG_FAKES_SIM_INTERNAL_JOURNAL_H_

#include <deque>
#include <exception>
#include <string>
#include <vector>

#include "clrig/fakes/sim/history.h"

namespace clrig::internal::sim {

// Both lists are bounded, so that a long run takes flat memory.
class Journal {
 public:
  explicit Journal(size_t history_limit) : history_limit_(history_limit) {}

  void Record(CommandRecord record);
  const std::deque<CommandRecord>& history() const { return history_; }

  void Fail(std::string message);
  std::vector<std::string> TakeFailures();

  bool pause_ran_out = false;

 private:
  const size_t history_limit_;
  std::deque<CommandRecord> history_;
  std::vector<std::string> failures_;
  size_t dropped_failures_ = 0;
};

std::string MessageOf(const std::exception_ptr& exception);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_JOURNAL_H_
