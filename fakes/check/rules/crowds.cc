#include "fakes/check/rules/crowds.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fakes/check/rules/races.h"
#include "fakes/check/state/verdict.h"

namespace clrig::internal::check {
namespace {

// Up to here pairs are compared, which often needs no footprint expanded, and does not wait for
// other launches to run.
constexpr size_t kMostPairs = 8;

// So many accesses are kept for a rival that may come. Of more, only their bytes are.
constexpr size_t kMostKept = 2048;

// A command's part in the crowds.
struct Memberships {
  struct Membership {
    const AccessMap* space;
    std::weak_ptr<ByteHistory::Use> use;
    bool awaits_footprint;
  };

  std::vector<Membership> all;
};

template <class Visit>
void ForEachUseOf(const Command& command, const Visit& visit) {
  const auto* const memberships = command.slots.Find<Memberships>();
  if (memberships == nullptr) return;
  for (const auto& membership : memberships->all) {
    if (const auto use = membership.use.lock()) visit(*use);
  }
}

size_t* CountOfKind(const Access& access) {
  if (access.IsExact()) return nullptr;
  AccessMap::Counts& counts = access.space->counts;
  return access.IsKnowable() ? &counts.observed : &counts.estimated;
}

bool IsCrowded(const Access& access, const AccessMap::Rivals& rivals) {
  const AccessMap::Counts& counts = access.space->counts;
  return counts.observed > 0 &&
         (!rivals.are_all || rivals.accesses.size() > kMostPairs || counts.all > kMostKept);
}

bool AwaitsBytes(const RaceSide& side) {
  const Command& command = *side.command;
  if (command.cancelled) return false;
  return !command.accepted ||
         (!side.access.IsExact() && command.state != Command::State::kDone &&
          (command.run == Command::Run::kNotYet || command.run == Command::Run::kRecording));
}

}  // namespace

void Crowds::Add(const Access& access, const AccessMap::Rivals& rivals) {
  now_ = access.command->stamp.time;
  ++access.space->counts.all;
  if (size_t* const count = CountOfKind(access)) ++*count;
  if (!crowds_.contains(access.space)) {
    if (!IsCrowded(access, rivals)) return;
    Crowd& crowd = crowds_[access.space];
    crowd.space = access.space->shared_from_this();
    for (const Access* earlier : access.space->Pending()) {
      if (earlier != &access && earlier->IsKnowable()) Join(crowd, *earlier, false, false);
    }
  }
  if (access.IsKnowable()) {
    const bool is_contested =
        has_rival_queues_ && (!rivals.accesses.empty() || !rivals.are_all) && !IsIdleUnmap(access);
    Join(crowds_[access.space], access, is_contested,
         std::ranges::none_of(rivals.accesses, &Access::IsExact));
  }
  Advance(access.space);
}

void Crowds::Join(Crowd& crowd, const Access& access, bool is_contested, bool meets_transfers) {
  Command& command = *access.command;
  const auto use = std::make_shared<ByteHistory::Use>(
      ByteHistory::Use{RaceSide::Of(access), command.TakePast()});
  use->side.footprint = command.footprint;
  if (const Commands& earlier = command.prerequisites; !earlier.empty())
    use->anchor = earlier.size() == 1 ? earlier[0]->stamp : command.stamp;
  if (command.IsKnownComplete()) use->completed_at = 0;
  command.wants_evidence = true;
  command.slots.Get<Memberships>().all.push_back({access.space, use, !command.footprint});
  crowd.waiting.push_back({use, is_contested, meets_transfers});
  if (is_contested) crowd.contested_at = command.stamp.time;
}

bool Crowds::WillRun(Command& command, bool /*awaited*/) {
  if (crowds_.empty() || !command.IsObserved()) return true;
  command.is_contested |= std::ranges::any_of(command.accesses, [&](const Access& access) {
    const auto crowd = crowds_.find(access.space);
    return crowd != crowds_.end() && crowd->second.contested_at >= command.stamp.time;
  });
  return true;
}

void Crowds::Advanced(Command& command) {
  auto* const memberships = command.slots.Find<Memberships>();
  if (memberships == nullptr) return;
  // The command lets go of its footprint when it is done.
  for (auto& membership : memberships->all) {
    const auto use = membership.use.lock();
    if (use && command.footprint && std::exchange(membership.awaits_footprint, false))
      use->side.footprint = command.footprint;
  }
  for (const auto& membership : memberships->all) Advance(membership.space);
}

bool Crowds::Needs(const Command& command) const {
  bool is_needed = std::ranges::any_of(command.accesses, [this](const Access& access) {
    return access.IsKnowable() && access.space->counts.observed > 0 && !Covers(access);
  });
  // The order forgets a command that is given up on.
  ForEachUseOf(command, [&is_needed](const ByteHistory::Use&) { is_needed = true; });
  return is_needed;
}

void Crowds::Completed(Command& command, bool /*certain*/) {
  ForEachUseOf(command, [this](ByteHistory::Use& use) { use.completed_at = now_; });
}

void Crowds::Done(Command& command) {
  if (!command.was_issued) return;
  ForEachUseOf(command, [this](ByteHistory::Use& use) { use.done_at = now_; });
  for (const Access& access : command.accesses) {
    --access.space->counts.all;
    if (size_t* const count = CountOfKind(access)) --*count;
  }
  Advanced(command);
}

void Crowds::Advance(const AccessMap* space) {
  const auto found = crowds_.find(space);
  if (found == crowds_.end()) return;
  Crowd& crowd = found->second;
  while (!crowd.waiting.empty() && !AwaitsBytes(crowd.waiting.front().use->side)) {
    Enter(crowd, crowd.waiting.front());
    crowd.waiting.pop_front();
  }
  WarnIfUnfinished(crowd);
  if (crowd.waiting.empty() && crowd.space->counts.observed == 0) crowds_.erase(found);
}

void Crowds::Enter(Crowd& crowd, const Waiting& next) {
  RaceSide& side = next.use->side;
  const Command& command = *side.command;
  const bool is_launch = !side.access.IsExact();
  if (command.cancelled || (is_launch && command.run == Command::Run::kNotYet)) {
    side.footprint.reset();
    return;
  }
  if (is_launch && (!side.footprint || side.footprint->precision() != Footprint::Precision::kExact))
    crowd.unknown = next.use;
  if (next.is_contested && crowd.unknown && !crowd.unknown->Precedes(*next.use)) {
    reporter_.NotChecked(
        command.site,
        [&] {
          return command.Name() + " may race with a launch of " +
                 crowd.unknown->side.command->Name() + ", whose accesses were not recorded";
        },
        "order the commands");
  }
  const Footprint::Accesses touched =
      crowd.unknown == next.use ? Footprint::Accesses() : TouchedBy(side);
  side.footprint.reset();
  for (const auto& [earlier, conflict] : crowd.history.Add(next.use, touched)) {
    if (!next.is_contested) break;
    if (!is_launch && earlier->side.access.IsExact() && !next.meets_transfers) continue;
    ReportRace({earlier->side, side}, conflict, earlier->WasPolledBefore(*next.use), evidence_);
  }
}

void Crowds::WarnIfUnfinished(Crowd& crowd) {
  const bool is_unfinished =
      !crowd.waiting.empty() && crowd.contested_at >= crowd.waiting.front().use->past.stamp.time;
  if (is_unfinished == crowd.unfinished.has_value()) return;
  if (crowd.unfinished) return reporter_.Add(*std::exchange(crowd.unfinished, std::nullopt), -1);
  const Command& latest = *crowd.waiting.back().use->side.command;
  crowd.unfinished = reporter_.Report(
      {Rule::kNotChecked, Severity::kWarning, latest.site.stack.id(), 1, Due::kAtEnd},
      [&](Finding& finding) {
        finding.message =
            "the program has ended before some launches have run, so their races "
            "with " +
            latest.Name() + " were not looked for";
        finding.calls = {latest.site.As("at")};
        finding.fix = "finish the queues before the end";
      });
}

}  // namespace clrig::internal::check
