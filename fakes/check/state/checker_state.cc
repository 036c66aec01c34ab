#include "fakes/check/state/checker_state.h"

#include <algorithm>
#include <span>
#include <utility>

namespace clrig::internal::check {

namespace {

std::vector<std::unique_ptr<RuleFamily>> MakeListedFamilies(RuleContext& context) {
  std::vector<std::unique_ptr<RuleFamily>> families;
#define CLRIG_MAKE(Family) families.push_back(Make##Family(context));
  CLRIG_RULE_FAMILIES(CLRIG_MAKE)
#undef CLRIG_MAKE
  return families;
}

}  // namespace

CheckerState::CheckerState(Api& target, report::Sink& sink)
    : table(target),
      facts(target),
      reporter(sink),
      listed_families(MakeListedFamilies(rules)),
      deadlocks(rules, mutex, facts, [this](Command& event) {
        mutex.IsHeld();
        FailUserEvent(event);
      }) {}

void CheckerState::Close() {
  if (facts.simulated()) facts.device()->Observe(nullptr);
  StopWatcher();
  const Lock lock(mutex);
  reporter.Close();
  // Footprints must not outlive the simulator.
  order.FinishAll();
  evidence.Close();
}

void CheckerState::Settle() {
  if (!HasEvidenceToJudge()) return;
  const Lock lock(mutex);
  evidence.Settle(mutex);
}

void CheckerState::NoteCall() {
  mappings.CheckSystemCalls();
  if (first_thread_ == std::thread::id()) first_thread_ = std::this_thread::get_id();
  threaded_ |= first_thread_ != std::this_thread::get_id();
  if (expected_callbacks > 0) last_call_ = std::chrono::steady_clock::now();
}

RefusedCall CheckerState::RefusalOf(cl_int code) {
  const std::optional<Refusal>& refusal = CallOutcome::Current()->refusal;
  if (code == CL_SUCCESS || !refusal) return {code, ""};
  return {refusal->on_purpose ? RefusedCall::kPlanned : code, refusal->cause};
}

bool CheckerState::WasRefusedOnPurpose() {
  const std::optional<Refusal>& refusal = CallOutcome::Current()->refusal;
  return refusal && refusal->on_purpose;
}

void CheckerState::LoseOrder() {
  if (!order.HasPending()) return;
  if (has_rival_queues) {
    reporter.NotChecked(
        report::CallScope::Current(),
        [] {
          return "races with the commands before this call are not looked for, since it uses an "
                 "event or a queue that an extension has made";
        },
        "finish the queues before the extension's calls");
  }
  order.FinishAll();
}

CommandPtr CheckerState::CommandOf(cl_event raw) const {
  const auto* const event = static_cast<const Event*>(lifetimes.Find(raw, Type::kEvent));
  return event == nullptr ? nullptr : event->command;
}

Commands CheckerState::CommandsOf(cl_uint count, const cl_event* list) const {
  Commands commands;
  for (cl_event raw : std::span(list, list == nullptr ? 0 : count)) {
    if (CommandPtr command = CommandOf(raw)) commands.push_back(std::move(command));
  }
  return commands;
}

void CheckerState::Polled(const CommandPtr& command) {
  order.SeeComplete(command);
  if (command->state != Command::State::kPolled) return;
  transfers.Polled(*command);
  for (Access& access : command->accesses) {
    if (!access.memory) access.space->Remove(access);
  }
}

void CheckerState::TimeAsked(Command& command, cl_profiling_info time, cl_int code) const {
  for (RuleFamily* family : rules.families) family->TimeAsked(command, time, code);
}

void CheckerState::FailUserEvent(Command& command) {
  const std::shared_ptr<Event> event = command.user_event;
  order.SetUserEvent(command, /*succeeded=*/false);
  auto* const raw = static_cast<cl_event>(const_cast<void*>(event->handle));
  const bool is_held_back = event->is_held_back;
  const Unlock unlock(mutex);
  table.clSetUserEventStatus(raw, CL_INVALID_EVENT);
  if (is_held_back) table.clReleaseEvent(raw);
}

void CheckerState::Issued(Command& command) {
  command.was_issued = true;
  command.is_followed = command.kernel || command.kind == Command::Kind::kHostCode;
  for (RuleFamily* family : rules.families) family->Issued(command);
  if (facts.simulated() && command.is_followed) watched_[command.site.serial] = &command;
}

bool CheckerState::IsNeeded(const Command& command) const {
  return std::ranges::any_of(
      rules.families, [&command](const RuleFamily* family) { return family->Needs(command); });
}

void CheckerState::StartAnew() {
  const Lock lock(mutex);
  reporter.Forget();
  lifetimes.CountAnew();
  evidence.Forget();
  for (RuleFamily* family : rules.families) family->StartAnew();
}

void CheckerState::FinishFailed(Commands commands) {
  ++failures_seen_;
  is_finishing_failed_ = true;
  order.Finish(std::move(commands), /*certain=*/false);
  is_finishing_failed_ = false;
}

void CheckerState::Completed(Command& command, bool certain) {
  if (!command.was_issued) return;
  for (RuleFamily* family : rules.families) family->Completed(command, certain);
  if (is_finishing_failed_) Mappings::MayHaveFailed(command);
}

void CheckerState::Done(Command& command) {
  evidence.Done(command);
  for (RuleFamily* family : rules.families) family->Done(command);
  for (Access& access : command.accesses) {
    if (command.cancelled) access.space->Withdraw(access);
    access.space->Remove(access);
  }
  command.accesses = std::vector<Access>();
  if (command.is_followed) watched_.erase(command.site.serial);
}

CheckerState::Plan CheckerState::WillRun(uint64_t serial, bool awaited) {
  const Lock lock(mutex);
  if (serial == 0 && !watched_.empty()) {
    reporter.NotChecked(
        watched_.begin()->second->site,
        [] {
          return "a command has reached the simulator outside any call of the checker's, so what "
                 "it touches is unknown";
        },
        "make every call through the checker, and let the tables below it stay on the caller's "
        "thread");
  }
  const auto found = watched_.find(serial);
  if (found == watched_.end()) return {};
  Command& command = *found->second;
  for (RuleFamily* family : rules.families) {
    if (!family->WillRun(command, awaited)) return {.skips = true};
  }
  // The host's own code may tell the host, by any means, that what came before it has ended.
  if (command.kind == Command::Kind::kHostCode)
    order.Finish(command.prerequisites, /*certain=*/false);
  // A callback may be the first call of another thread. An estimate is too dear for that chance.
  const bool threaded = threaded_ || (expected_callbacks > 0 && command.IsObserved());
  return {.footprint = evidence.WillRun(command, awaited, has_rival_queues, threaded)};
}

void CheckerState::Recorded(uint64_t serial, std::shared_ptr<const Footprint> footprint) {
  const Lock lock(mutex);
  const auto found = watched_.find(serial);
  if (found == watched_.end()) return;
  evidence.Recorded(*found->second, std::move(footprint));
  TellOfAdvance(*found->second);
}

void CheckerState::CallEnded(Command& command) {
  evidence.CallEnded(command);
  TellOfAdvance(command);
}

void CheckerState::TellOfAdvance(Command& command) const {
  if (!command.wants_evidence) return;
  for (RuleFamily* family : rules.families) family->Advanced(command);
}

void CheckerState::Refused(const Refusal& refusal) {
  if (CallOutcome* const call = CallOutcome::Current(); call != nullptr && !call->refusal)
    call->refusal = refusal;
  if (!refusal.on_purpose) return;
  const Lock lock(mutex);
  limits.ExcuseAll();
}

void CheckerState::Found(Finding finding) {
  const Lock lock(mutex);
  reporter.Report(std::move(finding));
}

std::string CheckerState::NameOf(const void* handle) {
  const Lock lock(mutex);
  const Object* const object = lifetimes.FindAny(handle);
  return object == nullptr ? "an object" : object->Name();
}

}  // namespace clrig::internal::check
