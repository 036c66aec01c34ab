#include "fakes/check/state/evidence.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "fakes/check/state/verdict.h"

namespace clrig::internal::check {
namespace {

using Run = Command::Run;

// For one pair of places. Past this, only each power of two gets its turn.
constexpr uint64_t kAlwaysOpened = 1024;

constexpr size_t kMostOpen = size_t{1} << 16;

bool IsCancelled(const RaceSide& side) { return side.command && side.command->cancelled; }

// Neither side declares a write, so nothing is said without proof.
bool IsUnlikely(const RaceCandidate& candidate) {
  const auto& [earlier, later] = candidate.sides;
  return !earlier.access.writes && !later.access.writes &&
         (earlier.access.may_write_indirectly || later.access.may_write_indirectly);
}

}  // namespace

RaceSide RaceSide::Of(const Access& access) {
  return {access.command->shared_from_this(),
          {.memory = access.memory,
           .rect = access.rect,
           .range = access.range,
           .writes = access.writes,
           .may_write_indirectly = access.may_write_indirectly,
           .may_be_needless = access.may_be_needless,
           .argument = access.argument}};
}

RaceSide RaceSide::OfHost(const Access& access, ByteSet bytes) {
  return {.access = {.memory = access.memory,
                     .rect = access.rect,
                     .range = access.range,
                     .writes = true},
          .bytes = std::move(bytes)};
}

bool ReadsBesideNeedlessMigration(const RaceCandidate& candidate, const Conflict& conflict) {
  const auto reads_beside = [&](size_t reader) {
    const CommandPtr& command = candidate.sides.at(reader).command;
    return command && command->kernel && !conflict.writes.at(reader) &&
           candidate.sides.at(1 - reader).access.may_be_needless;
  };
  return reads_beside(0) || reads_beside(1);
}

bool Evidence::Wants(const Key& key, bool is_knowable) {
  if (is_knowable) return true;
  History& history = histories_[key];
  ++history.opened;
  if (history.opened <= kAlwaysOpened || std::has_single_bit(history.opened)) return true;
  // Over a real driver they are all the same warning.
  if (simulated_) LeaveUnchecked(history);
  return false;
}

bool Evidence::HasRoom() const { return open_ < kMostOpen; }

void Evidence::LeaveUnchecked(const Key& key, const Site& site) {
  History& history = histories_[key];
  history.site = site;
  LeaveUnchecked(history);
}

void Evidence::LeaveUnchecked(History& history) {
  if (history.questions.is_settled || history.not_checked) return;
  history.not_checked = reporter_.Report(
      {Rule::kNotChecked, Severity::kWarning, history.site.stack.id(), 0, Due::kAtEnd},
      [&](Finding& finding) {
        finding.message =
            "a kernel may touch bytes that something else uses at the same time, and only some of "
            "these conflicts were examined, since they are too many or too large";
        finding.calls = {history.site.As("at")};
        finding.fix =
            "order the commands, give each launch a sub-buffer of its own, or check a smaller run";
      });
}

bool Evidence::Awaits(const RaceSide& side) const {
  const Command& command = *side.command;
  if (command.cancelled) return false;
  if (!command.accepted) return true;
  return simulated_ && !side.access.IsExact() && command.state != Command::State::kDone &&
         (command.run == Run::kNotYet || command.run == Run::kRecording);
}

void Evidence::Open(RaceCandidate candidate) {
  const auto open = std::make_shared<RaceCandidate>(std::move(candidate));
  ++open_;
  for (RaceSide& side : open->sides) {
    if (!side.command) continue;
    side.footprint = side.command->footprint;
    if (!Awaits(side)) continue;
    side.command->candidates.push_back(open);
    ++open->missing;
  }
  if (simulated_ && !IsExact(*open)) {
    History& history = histories_[open->key];
    history.site = open->sides[1].command->site;
    // The program may end before the kernel has run.
    if (!history.was_decided && !IsUnlikely(*open))
      open->unsettled = Report(*open, Supposed(*open), Due::kAtEnd);
  }
  if (open->missing > 0) return;
  ready_.push_back(open);
  has_work_ = true;
}

void Evidence::Advance(Command& command) {
  std::erase_if(command.candidates, [&](const std::shared_ptr<RaceCandidate>& candidate) {
    const RaceSide& side =
        candidate->sides.at(candidate->sides[0].command.get() == &command ? 0 : 1);
    for (RaceSide& each : candidate->sides) {
      if (command.footprint && each.command.get() == &command) each.footprint = command.footprint;
    }
    if (Awaits(side)) return false;
    if (--candidate->missing == 0) {
      ready_.push_back(candidate);
      has_work_ = true;
    }
    return true;
  });
}

void Evidence::Done(Command& command) {
  Advance(command);
  command.footprint.reset();
}

FootprintRequest Evidence::WillRun(Command& command, bool awaited, bool rivals_possible,
                                   bool threaded) {
  using Need = FootprintRequest::Need;
  if (!command.kernel) {
    command.run = Run::kUnrecorded;
    Advance(command);
    return {};
  }
  command.run = Run::kRecording;
  if (!command.candidates.empty() || command.is_contested) {
    return {
        .need = Need::kCertain,
        .wants_inputs = std::ranges::any_of(command.candidates, &RaceCandidate::later_must_read)};
  }
  // The host will know of an awaited kernel before it enqueues more, unless another thread does.
  if (awaited && !(rivals_possible && threaded)) {
    command.run = Run::kPassedOver;
    return {};
  }
  const Need need = rivals_possible ? Need::kLikely : Need::kUnlikely;
  if (command.IsObserved()) return {need};
  std::shared_ptr<Series>& series = launches_[command.site.stack.id()];
  if (!series) series = std::make_shared<Series>();
  ++series->length;
  return {need, series};
}

void Evidence::Recorded(Command& command, std::shared_ptr<const Footprint> footprint) {
  if (footprint && footprint->precision() == Footprint::Precision::kPassedOver) {
    command.run = Run::kPassedOver;
  } else {
    command.run = footprint ? Run::kRecorded : Run::kUnrecorded;
    command.footprint = std::move(footprint);
  }
  Advance(command);
}

void Evidence::Settle(Mutex& mutex) {
  while (!ready_.empty()) {
    const std::shared_ptr<RaceCandidate> candidate = std::move(ready_.front());
    ready_.pop_front();
    --open_;
    Decide(*candidate, mutex);
    if (candidate->unsettled) reporter_.Add(*candidate->unsettled, -1);
  }
  has_work_ = false;
}

void Evidence::Decide(RaceCandidate& candidate, Mutex& mutex) {
  if (std::ranges::any_of(candidate.sides, IsCancelled)) return;
  if (IsExact(candidate) || !simulated_) {
    Report(candidate, Supposed(candidate), Due::kAtOnce);
    return;
  }
  History& history = histories_[candidate.key];
  bool is_recorded = true;
  for (const RaceSide& side : candidate.sides) {
    if (side.access.IsExact()) continue;
    if (side.command->run == Run::kNotYet) return;
    if (!side.footprint && IsUnlikely(candidate)) return;
    if (side.command->run == Run::kPassedOver) return LeaveUnchecked(history);
    is_recorded &= side.footprint != nullptr;
  }

  Verdict verdict;
  if (is_recorded) {
    ++history.questions.length;
    const Unlock unlock(mutex);
    verdict = Judge(candidate, history.questions);
  }
  if (!verdict.conflict && IsUnlikely(candidate)) return;
  if (verdict.conflict) {
    Report(candidate, *verdict.conflict, Due::kAtOnce);
    history.questions.is_settled = true;
    if (history.not_checked) reporter_.Add(*std::exchange(history.not_checked, std::nullopt), -1);
  } else if (!verdict.is_cleared && history.was_decided) {
    LeaveUnchecked(history);
  } else if (!verdict.is_cleared) {
    Report(candidate, Supposed(candidate), Due::kAtOnce);
  }
  history.was_decided |= verdict.conflict || verdict.is_cleared;
}

Ticket Evidence::Report(const RaceCandidate& candidate, const Conflict& conflict, Due due) {
  Key key = candidate.key;
  if (!conflict.is_proven || conflict.is_atomic ||
      ReadsBesideNeedlessMigration(candidate, conflict))
    key.severity = Severity::kWarning;
  if (key.rule == Rule::kReadWriteRace && conflict.writes[0] && conflict.writes[1] &&
      conflict.is_proven)
    key.rule = Rule::kWriteWriteRace;
  key.due = due;
  return reporter_.Report(
      key, [&](Finding& finding) { candidate.describe(candidate, conflict, finding); });
}

void Evidence::Close() { ready_.clear(); }

}  // namespace clrig::internal::check
