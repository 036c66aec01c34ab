#include "fakes/check/rules/refusals.h"

#include <algorithm>
#include <utility>

#include "clrig/fakes/base/codec.h"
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

std::pair<Type, bool> KindMadeBy(const EndedCall& call, Type type) {
  return {type, call.role() == CallRole::kCreateImage};
}

// Nothing if the memory that it is given may be either an image or a buffer.
std::optional<bool> TakesImages(Function function) {
  switch (function) {
    case Function::clCreateSubBuffer:
    case Function::clEnqueueReadBufferRect:
    case Function::clEnqueueWriteBufferRect:
    case Function::clEnqueueCopyBufferRect:
      return false;
    case Function::clGetImageInfo:
      return true;
    case Function::clEnqueueCopyImageToBuffer:
    case Function::clEnqueueCopyBufferToImage:
      return std::nullopt;
    default:
      if (InfoOf(function).region != kNoPosition) return true;
      return InfoOf(function).size != kNoPosition ? std::optional(false) : std::nullopt;
  }
}

}  // namespace

Refusals::Goal Refusals::GoalOf(const EndedCall& call) {
  if (call.makes) return {call.makes, Function::kAny, nullptr, 0};
  return {std::nullopt, call.function, call.subject, call.parameter};
}

bool Refusals::IsSecondTry(const EndedCall& call, const Goal& goal) {
  // A kernel can do a native one's work, and so can the host through a map.
  if (std::get<Function>(goal) == Function::clEnqueueNativeKernel)
    return call.role() == CallRole::kLaunch || call.function == Function::clEnqueueMapBuffer;
  return goal == GoalOf(call);
}

void Refusals::Refused(const EndedCall& call, const RefusedCall& refusal, bool is_explained) {
  const RefusalKind kind = KindOfRefusal(call);
  if (kind == RefusalKind::kHarmless) return;
  const Site site = report::CallScope::Current();
  Entry entry{.site = site,
              .message = std::string(NameOf(call.function)) + " fails: " + refusal.Explain(),
              // Memory that has run out is no fault until the program goes on without it.
              .is_named = refusal.code != CL_MEM_OBJECT_ALLOCATION_FAILURE,
              .is_lack = kind == RefusalKind::kLack};
  if (call.code == CL_INVALID_BINARY)
    entry.fix =
        "load a whole binary that is made for this device, or a stand-in from clrig compile";

  if (Entry* const cause = CauseOf(call)) {
    Name(*cause);
  } else if (is_explained) {
    SetLastWord(std::nullopt);
  } else if (kind == RefusalKind::kMistake) {
    Report(entry, Due::kAtOnce);
  } else if (kind == RefusalKind::kLack) {
    entry.is_named = false;
    entry.ticket = Report(entry, Due::kAtFailedEnd);
    SetLastWord(entry.ticket, GoalOf(call));
  } else {
    entry.is_named = false;
    Tries& tries = tries_[std::this_thread::get_id()];
    if (tries.goal != GoalOf(call)) tries = {GoalOf(call)};
    tries.tickets.push_back(entry.ticket.emplace(Report(entry, Due::kAtEnd)));
  }
  if (call.makes) unmade_[KindMadeBy(call, *call.makes)] = std::move(entry);
  is_waiting_ = true;
}

Refusals::Entry* Refusals::CauseOf(const EndedCall& call) {
  if (call.null_handle) return CauseOfNull(*call.null_handle, call.function);
  if (call.function == Function::clLinkProgram && call.code == CL_INVALID_OPERATION)
    return FindIn(unbuilt_, latest_unbuilt_);
  return call.code == CL_INVALID_PROGRAM_EXECUTABLE ? FindIn(unbuilt_, call.subject) : nullptr;
}

Refusals::Entry* Refusals::CauseOfNull(Type type, Function user) {
  Entry* const image = FindIn(unmade_, std::pair(type, true));
  Entry* const other = FindIn(unmade_, std::pair(type, false));
  if (const std::optional<bool> is_image = TakesImages(user); is_image && type == Type::kMemory)
    return *is_image ? image : other;
  return other == nullptr || (image != nullptr && image->site.serial > other->site.serial) ? image
                                                                                           : other;
}

// The current call goes on without what was refused. This finding replaces the one that was open.
void Refusals::Name(Entry& cause) {
  if (std::exchange(cause.is_named, true)) return;
  const auto withdraw = [&](std::vector<Ticket>& tickets) {
    const auto found = std::ranges::find(tickets, cause.ticket);
    if (found == tickets.end()) return;
    reporter_.Add(*found, -1);
    tickets.erase(found);
  };
  withdraw(builds_);
  for (auto& [thread, tries] : tries_) withdraw(tries.tickets);
  if (last_word_ == cause.ticket) SetLastWord(std::nullopt);
  Report(cause, Due::kAtOnce, report::CallScope::Current());
}

void Refusals::NullBufferWasSet() {
  Entry* const cause = FindIn(unmade_, std::pair(Type::kMemory, false));
  // After a probe and its fallback, the null is more likely an argument that is optional.
  if (cause != nullptr && !(cause->is_lack && cause->is_replaced)) Name(*cause);
}

void Refusals::BuildFailed(const void* program, Rule rule, const report::BuildError& cause) {
  CallOutcome::NoteExplained();
  Entry& entry = unbuilt_[program] = {rule, report::CallScope::Current(),
                                      "the program is not built: " + cause.message, cause.sites};
  latest_unbuilt_ = program;
  builds_.push_back(entry.ticket.emplace(Report(entry, Due::kAtEnd)));
  is_waiting_ = true;
}

void Refusals::BuildHitLimit(const void* program) {
  CallOutcome::NoteExplained();
  unbuilt_[program] = {.is_named = true};
  latest_unbuilt_ = program;
}

void Refusals::Linked(const void* program, const void* input) {
  auto cause = unbuilt_.extract(input);
  if (!cause) return;
  latest_unbuilt_ = program;
  unbuilt_[program] = std::move(cause.mapped());
}

void Refusals::Succeeded(const EndedCall& call) {
  if (const auto tries = tries_.find(std::this_thread::get_id()); tries != tries_.end()) {
    const bool is_second_try = IsSecondTry(call, tries->second.goal);
    if (is_second_try) Excuse(tries->second.tickets);
    if (is_second_try || call.role() != CallRole::kQuery) tries_.erase(tries);
  }
  // A program that enqueues has not given up, but no other command does a refused one's work.
  if (GoalOf(call) == last_goal_ ||
      (InfoOf(call.function).Enqueues() && !InfoOf(std::get<Function>(last_goal_)).Enqueues()))
    SetLastWord(std::nullopt);
  if (call.role() == CallRole::kBuild) {
    Excuse(builds_);
    unbuilt_.erase(call.subject);
    Entry* const other = FindIn(unbuilt_, latest_unbuilt_);
    if (other != nullptr && !other->is_named && !std::exchange(other->is_replaced, true))
      SetLastWord(other->ticket.emplace(Report(*other, Due::kAtFailedEnd)));
  }
  NoteRecovery(call);
  is_waiting_ =
      last_word_ || !tries_.empty() || !builds_.empty() ||
      std::ranges::any_of(unmade_, [](const auto& each) { return !each.second.is_named; });
}

// Once the program has made another object and got on with its work, a null has some other cause.
void Refusals::NoteRecovery(const EndedCall& call) {
  if (call.makes) {
    if (Entry* const entry = FindIn(unmade_, KindMadeBy(call, *call.makes)))
      entry->is_replaced = true;
  } else if (InfoOf(call.function).Enqueues()) {
    std::erase_if(
        unmade_, [](const auto& each) { return each.second.is_replaced && !each.second.is_named; });
  }
}

void Refusals::StartAnew() {
  tries_.clear();
  builds_.clear();
  last_word_.reset();
  unmade_.clear();
  unbuilt_.clear();
}

Ticket Refusals::Report(const Entry& entry, Due due, const Site& victim) {
  // One call may build several sources.
  const size_t lines = entry.sites.empty() ? 0 : std::hash<std::string>()(Encoded(entry.sites));
  return reporter_.Report(
      {entry.rule, Severity::kWarning, entry.site.stack.id(), victim.stack.id() ^ lines, due},
      [&](Finding& finding) {
        finding.message = entry.message;
        finding.sites = entry.sites;
        finding.calls = {entry.site.As("refused")};
        if (victim.serial != 0) finding.calls.push_back(victim.As("then used by"));
        finding.fix = entry.fix != nullptr ? entry.fix : FixFor(entry.rule);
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
