#include "fakes/check/rules/races.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "fakes/check/rules/crowds.h"
#include "fakes/check/state/access_map.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {
namespace {

std::string Role(const RaceSide& side, bool writes, bool is_proven) {
  const bool is_certain = is_proven || side.access.IsExact();
  return std::string(is_certain ? "" : "may be ") + (writes ? "written by" : "read by");
}

// Nothing sees the atomics of a C++ body.
bool MayBeUnseenAtomics(const Command& one, const Command& other) {
  return one.kernel && one.kernel->may_be_atomic && other.kernel &&
         (other.kernel->may_be_atomic || other.IsObserved());
}

// Of a command that comes before a launch with streams.
struct BeforeStreams {};

bool HasStreams(const Command& command) { return command.kernel && command.kernel->has_streams; }

void MarkBeforeStreams(const Command& launch) {
  for (Commands stack = launch.prerequisites; !stack.empty();) {
    const CommandPtr next = std::move(stack.back());
    stack.pop_back();
    if (next->slots.Find<BeforeStreams>() != nullptr) continue;
    next->slots.Get<BeforeStreams>();
    stack.insert(stack.end(), next->prerequisites.begin(), next->prerequisites.end());
  }
}

// What a kernel does before it writes a stream comes before what another does after reading that.
// A footprint does not say when each access was.
bool StreamMayOrder(const Command& earlier, const Command& later) {
  return HasStreams(earlier) ||
         (HasStreams(later) && earlier.slots.Find<BeforeStreams>() != nullptr);
}

std::string RaceMessage(const Command& earlier, const Command& later, const Conflict& conflict) {
  const bool are_alike = earlier.Name() == later.Name();
  const std::string kind = earlier.kernel ? "launches of " : "calls of ";
  const std::string both =
      are_alike ? "two " + kind + later.Name() : earlier.Name() + " and " + later.Name();
  if (!conflict.is_proven)
    return "nothing orders " + both + ", which is a race if they touch the same bytes";
  if (conflict.is_atomic)
    return both +
           " use atomic functions on the same bytes in no set order, which is up to the device";
  if (conflict.writes[0] && conflict.writes[1])
    return both + " write the same bytes in no set order";
  if (conflict.writes[0]) return later.Name() + " may start before its input is written";
  return later.Name() + " may overwrite what " + (are_alike ? "an earlier one" : earlier.Name()) +
         " has yet to read";
}

void DescribeRace(const RaceCandidate& candidate, const Conflict& conflict, Finding& finding) {
  const auto& [first, second] = candidate.sides;
  const Command& earlier = *first.command;
  const Command& later = *second.command;
  finding.objects = {DescribeBytes(second.access, conflict.bytes)};
  for (const RaceSide& side : candidate.sides) {
    const Memory* const memory = side.access.memory.get();
    if (memory == nullptr || !memory->parent || finding.objects.back().name == memory->Name())
      continue;
    finding.objects.push_back(
        {memory->Name(), Finding::Bytes{conflict.bytes.begin - memory->offset,
                                        conflict.bytes.end - memory->offset}});
  }
  finding.calls = {earlier.As(Role(first, conflict.writes[0], conflict.is_proven)),
                   later.As(Role(second, conflict.writes[1], conflict.is_proven))};
  if (earlier.kernel) finding.calls[0].kernel = earlier.kernel->name;
  if (later.kernel) finding.calls[1].kernel = later.kernel->name;
  if (candidate.key.rule == Rule::kOrderedByPoll) {
    finding.message =
        "only a poll of an event's status puts " + later.Name() + " after " + earlier.Name();
    finding.fix =
        "call clWaitForEvents after the poll, since clGetEventInfo is no synchronization point";
    return;
  }
  finding.message = RaceMessage(earlier, later, conflict);
  if (candidate.key.severity == Severity::kWarning && StreamMayOrder(earlier, later))
    finding.message += ", unless a stream orders them";
  if (ReadsBesideNeedlessMigration(candidate, conflict))
    finding.message += ", which is harmless only if the buffer is new to the device or unchanged";
  finding.fix = "put the first command's event in the second's wait list";
  if (earlier.queue == later.queue)
    finding.fix += ", or a barrier between them: " + later.queue->Name() + " is out of order";
}

// One place may launch many kernels, as in a language binding.
uintptr_t PlaceAndKernel(const Command& command) {
  return command.site.stack.id() ^
         (command.kernel ? std::hash<std::string>()(command.kernel->name) : 0);
}

Key RaceKey(const Command& earlier, const Command& later, bool polled) {
  // Atomics of two launches on memory other than SVM for them are implementation-defined.
  const bool may_be_legal = MayBeUnseenAtomics(earlier, later) ||
                            MayBeUnseenAtomics(later, earlier) || StreamMayOrder(earlier, later);
  return {polled ? Rule::kOrderedByPoll : Rule::kReadWriteRace,
          polled || may_be_legal ? Severity::kWarning : Severity::kError, PlaceAndKernel(later),
          PlaceAndKernel(earlier)};
}

// `are_more` if the second has rivals that are not looked at.
void Suspect(const Access& first, const Access& second, bool are_more, Evidence& evidence) {
  const Command& earlier = *first.command;
  const Command& later = *second.command;
  const bool are_kernels = !first.IsExact() && !second.IsExact();
  if (are_kernels && (second.memory->flags & CL_MEM_SVM_ATOMICS) != 0) return;
  const Key key = RaceKey(earlier, later, earlier.state == Command::State::kPolled);
  if (are_more) evidence.LeaveUnchecked(key, later.site);
  if (evidence.Wants(key, first.IsKnowable() && second.IsKnowable()))
    evidence.Open({key, {RaceSide::Of(first), RaceSide::Of(second)}, DescribeRace});
}

// Enters the access, and suspects those that conflict. False if it gave up before it had found any.
bool FindRaces(Access& access, Crowds& crowds, Evidence& evidence) {
  const bool has_estimates = access.space->counts.estimated > 0;
  AccessMap::Rivals rivals = access.space->Add(access, has_estimates || !crowds.Covers(access));
  crowds.Add(access, rivals);
  if (crowds.Covers(access)) {
    std::erase_if(rivals.accesses, [&access](const Access* other) {
      return other->IsKnowable() && !(access.IsExact() && other->IsExact());
    });
    rivals.are_all |= !has_estimates;
  }
  // A certain race fails the run, whatever else there is.
  const bool are_more =
      !rivals.are_all && std::ranges::none_of(rivals.accesses, [&](const Access* other) {
        return access.IsExact() && other->IsExact() && !other->command->IsKnownComplete();
      });
  const Command* previous = nullptr;
  for (const Access* other : rivals.accesses) {
    if (IsIdleUnmap(access)) break;
    const Command& earlier = *other->command;
    const bool is_exact = access.IsExact() && other->IsExact();
    // One of a loop's commands says it all.
    if (is_exact && previous != nullptr && previous->site.stack.id() == earlier.site.stack.id() &&
        previous->state == earlier.state)
      continue;
    previous = &earlier;
    Suspect(*other, access, are_more && other == rivals.accesses.front(), evidence);
  }
  return rivals.are_all || !rivals.accesses.empty();
}

class Races final : public RuleFamily {
 public:
  explicit Races(RuleContext& context)
      : RuleFamily(context), has_rival_queues_(context.has_rival_queues), crowds_(context) {}

  void Issued(Command& command) override {
    if (HasStreams(command)) MarkBeforeStreams(command);
    bool saw_all = true;
    for (Access& access : command.accesses) saw_all &= FindRaces(access, crowds_, evidence_);
    if (saw_all || !has_rival_queues_) return;
    reporter_.NotChecked(
        command.site,
        [&] {
          return command.Name() +
                 " is not compared with all the pending commands on its memory, since they are too "
                 "many";
        },
        "wait for earlier commands now and then");
  }

 private:
  const bool& has_rival_queues_;
  Crowds crowds_;
};

}  // namespace

bool IsIdleUnmap(const Access& access) {
  return access.command->kind == Command::Kind::kUnmap && !access.writes;
}

void ReportRace(std::array<RaceSide, 2> sides, const Conflict& conflict, bool polled,
                Evidence& evidence) {
  for (size_t i = 0; i < sides.size(); ++i) {
    RaceSide& side = sides.at(i);
    side.access.argument = Access::kExact;
    side.access.writes = conflict.writes.at(i);
    side.bytes = ByteSet(Rect::Run(conflict.bytes.begin, conflict.bytes.size()));
  }
  const Key key = RaceKey(*sides[0].command, *sides[1].command, polled);
  evidence.Open({.key = key,
                 .sides = std::move(sides),
                 .describe = DescribeRace,
                 .is_atomic = conflict.is_atomic});
}

Finding::Object DescribeBytes(const Access& access, Range bytes) {
  const Memory* const root = access.memory ? &access.memory->Root() : nullptr;
  const size_t start = root == nullptr ? access.range.begin : root->offset;
  return {root == nullptr ? "host memory" : root->Name(),
          Finding::Bytes{bytes.begin - start, bytes.end - start}};
}

std::unique_ptr<RuleFamily> MakeRaces(RuleContext& context) {
  return std::make_unique<Races>(context);
}

}  // namespace clrig::internal::check
