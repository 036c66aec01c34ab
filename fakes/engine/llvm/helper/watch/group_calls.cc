#include "fakes/engine/llvm/helper/watch/group_calls.h"

#include <algorithm>
#include <utility>

namespace clrig::internal::helper {
namespace {

GroupCall CallOf(const Stop& stop) {
  if (stop.kind == Stop::Kind::kBarrier) return GroupCall::kBarrier;
  if (stop.kind == Stop::Kind::kWait) return GroupCall::kWait;
  if (stop.kind == Stop::Kind::kCollective) return GroupCall::kCollective;
  return stop.collective.operation == Collective::Operation::kBarrier
             ? GroupCall::kSubGroupBarrier
             : GroupCall::kSubGroupCollective;
}

}  // namespace

void GroupCalls::Clear() {
  calls_.clear();
  made_.clear();
  last_event_ = 0;
}

std::pair<GroupCalls::Call&, bool> GroupCalls::Arrive(GroupCall kind, uint32_t site,
                                                      const Arguments& arguments) {
  const uint64_t index = scene_.state->row_start + scene_.state->local_id[0];
  made_.resize(scene_.ItemsInGroup());
  const size_t number = made_[index]++;
  if (number == calls_.size())
    return {calls_.emplace_back(Call{kind, site, arguments, index}), true};
  Call& call = calls_[number];
  if (call.site != site || call.arguments != arguments) NoteDisagreement(call, index, site);
  return {call, false};
}

void GroupCalls::NoteDisagreement(const Call& call, uint64_t other,
                                  std::optional<uint32_t> other_site, bool is_endless) {
  const bool has_rounds = call.kind != GroupCall::kCopy && call.arguments[2] != 0;
  const int64_t difference = other_site != call.site ? 0 : has_rounds ? 2 : 1;
  // A launch that is given up must say so, whatever has been said before.
  SeenFault* const fault =
      log_.Note(SeenFault::Kind::kDivergence, is_endless, call.site, call.index,
                {static_cast<int64_t>(call.kind), difference, is_endless ? 1 : 0});
  if (fault == nullptr) return;
  fault->is_mild = false;
  fault->other = {.work_item = log_.WorkItem(other), .group = log_.Group()};
  if (other_site) fault->other->lines = scene_.plan->sites[*other_site].lines;
}

GroupCalls::Copy GroupCalls::BeginCopy(uint32_t site, const Arguments& arguments) {
  const auto [call, is_first] = Arrive(GroupCall::kCopy, site, arguments);
  if (is_first) {
    call.event = arguments.back() != 0 ? arguments.back() : ++last_event_;
    if (scene_.sees_all) timeline_.BeginCopy(call.event, site);
  }
  return {call.event, is_first};
}

void GroupCalls::WaitForCopy(uint32_t site, uint64_t event) {
  const auto [call, is_first] = Arrive(GroupCall::kWait, site, {event});
  if (is_first && (event == 0 || event > last_event_))
    log_.Note(SeenFault::Kind::kUnknownEvent, true, site, call.index);
}

void GroupCalls::ComputeFences(uint32_t site, uint32_t fences) {
  Arrive(GroupCall::kBarrier, site, {fences});
}

void GroupCalls::CompareRounds(uint32_t site, Stop::Kind kind, uint64_t rounds) {
  Arrive(CallOf({kind}), site, {0, rounds, 1});
}

std::optional<uint32_t> GroupCalls::SiteBefore(int32_t phase) const {
  return phase == kFinished ? std::nullopt : std::optional(scene_.plan->stops[phase - 1].site);
}

void GroupCalls::RequireAll(const Stop& stop, uint64_t first, std::span<const int32_t> phases,
                            size_t lane) {
  const auto other =
      std::ranges::find_if(phases, [&](int32_t phase) { return phase != phases[lane]; });
  if (other == phases.end()) return;
  NoteDisagreement({CallOf(stop), stop.site, {}, first + lane}, first + (other - phases.begin()),
                   SiteBefore(*other));
}

void GroupCalls::NoteOtherArguments(const Stop& stop, uint64_t index, uint64_t other) {
  NoteDisagreement({CallOf(stop), stop.site, {}, index}, other, stop.site);
}

bool GroupCalls::IsAhead(Domain domain, uint64_t copy_stamp, uint64_t index) const {
  if (calls_.empty()) return false;
  const auto ahead = static_cast<size_t>(
      std::ranges::count(std::span(calls_).subspan(made_[index]), GroupCall::kCopy, &Call::kind));
  const std::vector<Timeline::Copy>& copies = timeline_.copies();
  return ahead != 0 &&
         copies[copies.size() - ahead].stamps[static_cast<size_t>(domain)] <= copy_stamp;
}

uint32_t GroupCalls::SettleCalls(bool has_diverged) {
  const auto behind = std::ranges::min_element(made_);
  if (*behind != calls_.size() && !has_diverged) {
    const auto other = static_cast<uint64_t>(behind - made_.begin());
    const int32_t phase = scene_.plan->stops.empty() ? kFinished : scene_.state->next_phases[other];
    NoteDisagreement(calls_[*behind], other, SiteBefore(phase));
  }
  uint32_t fences = 0;
  for (const Call& call : calls_) {
    if (call.kind == GroupCall::kWait) timeline_.EndCopies(call.arguments[0]);
    if (call.kind == GroupCall::kBarrier) fences |= static_cast<uint32_t>(call.arguments[0]);
  }
  calls_.clear();
  made_.clear();
  return fences;
}

void GroupCalls::NoteDivergence(std::span<const int32_t> phases, bool is_endless) {
  const auto waiting =
      std::ranges::find_if(phases, [](int32_t phase) { return phase != kFinished; });
  const auto other = std::ranges::find_if(phases, [&](int32_t phase) { return phase != *waiting; });
  if (other == phases.end()) return;
  const Stop& stop = scene_.plan->stops[*waiting - 1];
  NoteDisagreement({CallOf(stop), stop.site, {}, static_cast<uint64_t>(waiting - phases.begin())},
                   other - phases.begin(), SiteBefore(*other), is_endless);
}

void GroupCalls::EndGroup() {
  for (const Timeline::Copy& copy : timeline_.copies())
    log_.Note(SeenFault::Kind::kCopyNotWaited, false, copy.site, 0);
}

}  // namespace clrig::internal::helper
