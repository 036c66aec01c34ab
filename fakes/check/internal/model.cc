#include "clrig/fakes/check/internal/model.h"

#include <algorithm>
#include <span>
#include <utility>

#include "clrig/fakes/check/internal/races.h"

namespace clrig::internal::check {

Model::Model(Api& target, report::Sink& sink)
    : table(target),
      facts(target),
      reporter(sink),
      deadlocks(mutex, reporter, facts, [this](Command& event, std::unique_lock<std::mutex>& lock) {
        FailUserEvent(event, lock);
      }) {}

void Model::Close() {
  facts.Observe(nullptr);
  deadlocks.Stop();
  const std::lock_guard lock(mutex);
  reporter.Close();
  // Recordings must not outlive the simulator.
  order.FinishAll();
  evidence.Close();
}

void Model::Settle() {
  if (!evidence.HasWork()) return;
  std::unique_lock lock(mutex);
  evidence.Settle(lock);
}

void Model::NoteCall() {
  if (first_thread_ == std::thread::id()) first_thread_ = std::this_thread::get_id();
  threaded_ |= first_thread_ != std::this_thread::get_id();
  if (expected_callbacks > 0) last_call_ = std::chrono::steady_clock::now();
}

Refusal Model::RefusalOf(cl_int code) const {
  if (code == CL_SUCCESS || refused_call_ != report::CallScope::CurrentSerial()) return {code, ""};
  return {refusal_.on_purpose ? Refusal::kPlanned : code, refusal_.cause};
}

bool Model::WasRefusedOnPurpose() const {
  return refusal_.on_purpose && refused_call_ == report::CallScope::CurrentSerial();
}

CommandPtr Model::CommandOf(cl_event raw) const {
  const auto* const event = static_cast<const Event*>(lifetimes.Find(raw, Type::kEvent));
  return event == nullptr ? nullptr : event->command;
}

Commands Model::CommandsOf(cl_uint count, const cl_event* list) const {
  Commands commands;
  for (cl_event raw : std::span(list, list == nullptr ? 0 : count)) {
    if (CommandPtr command = CommandOf(raw)) commands.push_back(std::move(command));
  }
  return commands;
}

std::shared_ptr<Memory> Model::FindSvm(size_t address) const {
  const auto after = svm.upper_bound(address);
  if (after == svm.begin()) return nullptr;
  const std::shared_ptr<Memory>& allocation = std::prev(after)->second;
  return address < allocation->Extent().end ? allocation : nullptr;
}

void Model::Polled(const CommandPtr& command) {
  order.SeeComplete(command);
  if (command->state != Command::State::kPolled) return;
  transfers.Polled(*command);
  for (Access& access : command->accesses) {
    if (!access.memory) access.space->Remove(access);
  }
}

void Model::FailUserEvent(Command& command, std::unique_lock<std::mutex>& lock) {
  const std::shared_ptr<Event> event = command.user_event;
  order.SetUserEvent(command, /*succeeded=*/false);
  auto* const raw = static_cast<cl_event>(const_cast<void*>(event->handle));
  const bool is_held_back = event->is_held_back;
  lock.unlock();
  table.clSetUserEventStatus(raw, CL_INVALID_EVENT);
  if (is_held_back) table.clReleaseEvent(raw);
  lock.lock();
}

void Model::Issued(Command& command) {
  deadlocks.Freed(command);
  command.was_issued = true;
  const bool shares_host_memory = std::ranges::any_of(command.accesses, [&](const Access& access) {
    return !access.memory && host_pointers.Backs(access.range);
  });
  transfers.Issued(command, shares_host_memory);
  FindRaces(command, evidence);
  mappings.Issued(command);
  host_pointers.Issued(command);
  if (facts.simulated() &&
      (command.kernel || command.watched || command.kind == Command::Kind::kHostCode ||
       HostPointers::Concern(command)))
    watched_[command.site.serial] = &command;
}

void Model::StartAnew() {
  const std::lock_guard lock(mutex);
  reporter.Forget();
  lifetimes.CountAnew();
  evidence.Forget();
  limits.Forget();
}

void Model::FinishFailed(Commands commands) {
  ++failures_seen_;
  is_finishing_failed_ = true;
  order.Finish(std::move(commands), /*certain=*/false);
  is_finishing_failed_ = false;
}

void Model::Completed(Command& command, bool certain) {
  deadlocks.Freed(command);
  if (!command.was_issued) return;
  transfers.Completed(command, certain);
  Mappings::Completed(command, certain);
  if (is_finishing_failed_) Mappings::MayHaveFailed(command);
  HostPointers::Completed(command, certain);
}

void Model::Done(Command& command) {
  transfers.Done(command);
  evidence.Done(command);
  HostPointers::Done(command);
  for (Access& access : command.accesses) access.space->Remove(access);
  command.accesses = std::vector<Access>();
  watched_.erase(command.site.serial);
}

Model::Plan Model::WillRun(uint64_t serial, bool awaited) {
  const std::lock_guard lock(mutex);
  const auto found = watched_.find(serial);
  if (found == watched_.end()) return Plan::kRun;
  Command& command = *found->second;
  if (!transfers.MayRun(command, awaited)) return Plan::kSkip;
  // The host's own code may tell the host, by any means, that what came before it has ended.
  if (command.kind == Command::Kind::kHostCode)
    order.Finish(command.prerequisites, /*certain=*/false);
  host_pointers.WillRun(command);
  return evidence.WillRecord(command, awaited, has_rival_queues, threaded_) ? Plan::kRecord
                                                                            : Plan::kRun;
}

void Model::Recorded(uint64_t serial, std::shared_ptr<const sim::Recording> recording) {
  const std::lock_guard lock(mutex);
  if (const auto found = watched_.find(serial); found != watched_.end())
    evidence.Recorded(*found->second, std::move(recording));
}

void Model::Refused(const sim::Refusal& refusal) {
  const std::lock_guard lock(mutex);
  refused_call_ = report::CallScope::CurrentSerial();
  refusal_ = refusal;
  if (refusal.on_purpose) limits.ExcuseAll();
}

void Model::Found(Finding finding) {
  const std::lock_guard lock(mutex);
  reporter.Report(std::move(finding));
}

std::string Model::NameOf(const void* handle) {
  const std::lock_guard lock(mutex);
  const Object* const object = lifetimes.FindAny(handle);
  return object == nullptr ? "an object" : object->Name();
}

}  // namespace clrig::internal::check
