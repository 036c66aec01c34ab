#include "fakes/check/rules/refusals.h"

#include <utility>

#include "fakes/check/calls/call_outcome.h"

namespace clrig::internal::check {
namespace {

const char* FixFor(Rule rule) {
  switch (rule) {
    case Rule::kBuildFailed:
      return "correct the source or the options; CL_PROGRAM_BUILD_LOG has the whole log";
    case Rule::kBuildOption:
      return "ask clGetDeviceInfo first; opencl.hpp adds -cl-std=CL2.0 by itself unless "
             "CL_HPP_CL_1_2_DEFAULT_BUILD is defined";
    default:
      return "correct the call, or ask the device first, and check the code that it returns";
  }
}

template <class Map, class Key>
Map::mapped_type* FindIn(Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace

Refusals::Goal Refusals::GoalOf(const EndedCall& call) {
  if (call.makes) return {call.makes, Function::kAny, nullptr, 0};
  return {std::nullopt, call.function, call.subject, call.parameter};
}

void Refusals::Refused(const EndedCall& call, const RefusedCall& refusal, bool is_explained) {
  const RefusalKind kind = KindOfRefusal(call);
  if (kind == RefusalKind::kHarmless) return;
  const Site site = report::CallScope::Current();
  Entry entry{.site = site,
              .message = std::string(NameOf(call.function)) + " fails: " + refusal.Explain(),
              // Memory that has run out is no fault until the program goes on without it.
              .is_named = refusal.code != CL_MEM_OBJECT_ALLOCATION_FAILURE};

  if (Entry* const cause = CauseOf(call)) {
    if (!std::exchange(cause->is_named, true)) Report(*cause, Due::kAtOnce, site);
  } else if (is_explained) {
    SetLastWord(std::nullopt);
  } else if (kind == RefusalKind::kMistake) {
    Report(entry, Due::kAtOnce);
  } else if (kind == RefusalKind::kLack) {
    entry.is_named = false;
    SetLastWord(Report(entry, Due::kAtFailedEnd), GoalOf(call));
  } else {
    entry.is_named = false;
    Tries& tries = tries_[std::this_thread::get_id()];
    if (tries.goal != GoalOf(call)) tries = {GoalOf(call)};
    tries.tickets.push_back(Report(entry, Due::kAtEnd));
  }
  if (call.makes) unmade_[*call.makes] = std::move(entry);
  is_waiting_ = true;
}

Refusals::Entry* Refusals::CauseOf(const EndedCall& call) {
  if (call.null_handle) return FindIn(unmade_, *call.null_handle);
  return call.code == CL_INVALID_PROGRAM_EXECUTABLE ? FindIn(unbuilt_, call.subject) : nullptr;
}

void Refusals::BuildFailed(const void* program, Rule rule, const std::string& cause) {
  CallOutcome::NoteExplained();
  const Entry& entry = unbuilt_[program] = {rule, report::CallScope::Current(),
                                            "the program is not built: " + cause};
  latest_unbuilt_ = program;
  builds_.push_back(Report(entry, Due::kAtEnd));
  is_waiting_ = true;
}

void Refusals::Succeeded(const EndedCall& call) {
  const Goal goal = GoalOf(call);
  if (const auto tries = tries_.find(std::this_thread::get_id()); tries != tries_.end()) {
    if (tries->second.goal == goal) Excuse(tries->second.tickets);
    if (tries->second.goal == goal || call.role() != CallRole::kQuery) tries_.erase(tries);
  }
  // A program that enqueues has not given up, but no other command does a refused one's work.
  if (goal == last_goal_ ||
      (InfoOf(call.function).Enqueues() && !InfoOf(std::get<Function>(last_goal_)).Enqueues()))
    SetLastWord(std::nullopt);
  if (call.role() == CallRole::kBuild) {
    Excuse(builds_);
    unbuilt_.erase(call.subject);
    if (const Entry* const other = FindIn(unbuilt_, std::exchange(latest_unbuilt_, nullptr)))
      SetLastWord(Report(*other, Due::kAtFailedEnd));
  }
  is_waiting_ = last_word_ || !tries_.empty() || !builds_.empty();
}

void Refusals::StartAnew() {
  tries_.clear();
  builds_.clear();
  last_word_.reset();
  unmade_.clear();
  unbuilt_.clear();
}

Ticket Refusals::Report(const Entry& entry, Due due, const Site& victim) {
  return reporter_.Report(
      {entry.rule, Severity::kWarning, entry.site.stack.id(), victim.stack.id(), due},
      [&](Finding& finding) {
        finding.message = entry.message;
        finding.calls = {entry.site.As("refused")};
        if (victim.serial != 0) finding.calls.push_back(victim.As("then used by"));
        finding.fix = FixFor(entry.rule);
      });
}

void Refusals::Excuse(std::vector<Ticket>& tickets) {
  for (const Ticket ticket : std::exchange(tickets, {})) reporter_.Add(ticket, -1);
}

void Refusals::SetLastWord(std::optional<Ticket> ticket, Goal goal) {
  if (last_word_) reporter_.Add(*last_word_, -1);
  last_word_ = ticket;
  last_goal_ = std::move(goal);
}

}  // namespace clrig::internal::check
