#include "fakes/sim/schedule/stream_launches.h"

#include "fakes/sim/api/launch.h"

namespace clrig::internal::sim {
namespace {

const engine::ComputeUnit* StreamUnitOf(const Event& command) {
  const Launch* const launch = command.work->launch.get();
  return launch == nullptr ? nullptr : launch->stream_unit.get();
}

}  // namespace

void StreamLaunches::Submitted(Event& command) {
  if (StreamUnitOf(command) == nullptr) return;
  unwanted_.emplace(command.sequence, &command);
  ++pending_;
}

bool StreamLaunches::Admit(Event& command) {
  const engine::ComputeUnit* const unit = StreamUnitOf(command);
  if (unit == nullptr) return true;
  std::deque<Event*>& line = lines_[unit];
  line.push_back(&command);
  return line.size() == 1;
}

Event* StreamLaunches::SuspendedOnUnitOf(const Event& command) const {
  const auto line = lines_.find(StreamUnitOf(command));
  if (line == lines_.end()) return nullptr;
  Event* const first = line->second.front();
  return suspended_.contains(first->sequence) ? first : nullptr;
}

Event* StreamLaunches::Retire(const Event& command) {
  const engine::ComputeUnit* const unit = StreamUnitOf(command);
  if (unit == nullptr) return nullptr;
  unwanted_.erase(command.sequence);
  --pending_;
  has_failed_on_purpose_ |= command.fails_on_purpose;

  // One that is cancelled has never been in line.
  const auto line = lines_.find(unit);
  if (line == lines_.end() || line->second.front() != &command) return nullptr;
  line->second.pop_front();
  if (!line->second.empty()) return line->second.front();
  lines_.erase(line);
  return nullptr;
}

}  // namespace clrig::internal::sim
