#include "fakes/check/rules/concurrent_use.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "fakes/check/rules/host_pointers.h"

namespace clrig::internal::check {
namespace {

// A migration has its own sentence, and an unmap that writes nothing uses nothing. A runtime with
// lasting maps defines what relatives do side by side.
bool UsesContents(const Access& access) {
  using enum Command::Kind;
  const Command::Kind kind = access.command->kind;
  return access.memory && access.memory->type == Type::kMemory &&
         !access.memory->HasLastingMaps() &&
         (access.writes || kind == kOther || kind == kHostCode || kind == kMap);
}

// An estimate may not tell through which of two such arguments a kernel has touched the bytes.
bool HasAlias(const Access& access) {
  return !access.IsKnowable() &&
         std::ranges::any_of(access.command->accesses, [&](const Access& own) {
           return own.memory != access.memory && own.space == access.space &&
                  own.range.Overlaps(access.range);
         });
}

Finding::Call Using(const RaceSide& side) {
  return side.command->As(side.access.memory->Name() + " used by");
}

void DescribeConcurrentUse(const RaceCandidate& candidate, const char* reason, Finding& finding) {
  const auto& [earlier, later] = candidate.sides;
  const std::string first = earlier.access.memory->Name();
  const std::string second = later.access.memory->Name();
  finding.objects = {{first}};
  if (second != first) finding.objects.push_back({second});
  finding.calls = {Using(earlier), Using(later)};
  finding.message = "nothing orders " + earlier.command->Name() + " on " + first + " and " +
                    later.command->Name() + " on " + second + reason;
  finding.fix = "put the first command's event in the second's wait list";
}

void DescribeRelatives(const RaceCandidate& candidate, const Conflict& conflict, Finding& finding) {
  DescribeConcurrentUse(
      candidate,
      conflict.is_proven && finding.severity == Severity::kError
          ? ", and one writes; the objects overlap, so the bytes need not"
          : ", which is undefined if both are used and one is written, since the objects overlap",
      finding);
  finding.fix += ", or give each a sub-buffer that the other's does not overlap";
}

void DescribeInPlace(const RaceCandidate& candidate, const Conflict& /*conflict*/,
                     Finding& finding) {
  DescribeConcurrentUse(
      candidate, ", though one is a transfer to or from the object's own host memory", finding);
}

}  // namespace

bool IsInPlace(const Access& access) {
  const HostPointer* const pointer = access.memory->Root().host_pointer.get();
  return pointer != nullptr &&
         std::ranges::any_of(access.command->accesses, [&](const Access& own) {
           return !own.memory && own.range.begin == pointer->addresses.begin + access.range.begin;
         });
}

void ConcurrentUse::Uses::Add(const Access& access) {
  (access.writes ? writes : reads).accesses.emplace(access.command->stamp.time, &access);
}

void ConcurrentUse::Uses::Remove(const Command& command) {
  reads.accesses.erase(command.stamp.time);
  writes.accesses.erase(command.stamp.time);
}

void ConcurrentUse::Family::Add(const Access& access) {
  if (IsInPlace(access)) in_place.accesses.emplace(access.command->stamp.time, &access);
  if (!access.memory->parent) return root.Add(access);
  derived.Add(access);
  Part& part = parts[access.memory.get()];
  part.uses.Add(access);
  if (!part.place) part.place = extents.Insert(access.memory->Extent(), &part);
}

ConcurrentUse::Family* ConcurrentUse::FamilyOf(const Access& access) {
  const Memory& root = access.memory->Root();
  if (const auto found = families_.find(&root); found != families_.end()) return &found->second;
  if (!access.memory->parent && !IsInPlace(access)) return nullptr;
  Family& family = families_[&root];
  for (const CommandPtr& user : root.users.Pending()) {
    if (!user->was_issued) continue;
    for (const Access& earlier : user->accesses) {
      if (&earlier == &access) break;
      if (UsesContents(earlier) && &earlier.memory->Root() == &root) family.Add(earlier);
    }
  }
  return &family;
}

void ConcurrentUse::Issued(Command& command) {
  for (const Access& access : command.accesses) {
    Family* const family = UsesContents(access) ? FamilyOf(access) : nullptr;
    if (family == nullptr) continue;
    Search(*family, access);
    family->Add(access);
  }
}

void ConcurrentUse::Done(Command& command) {
  if (families_.empty() || !command.was_issued) return;
  for (const Access& access : command.accesses) {
    const auto found = access.memory ? families_.find(&access.memory->Root()) : families_.end();
    if (found == families_.end()) continue;
    Family& family = found->second;
    family.root.Remove(command);
    family.derived.Remove(command);
    family.in_place.accesses.erase(command.stamp.time);
    if (const auto part = family.parts.find(access.memory.get()); part != family.parts.end()) {
      part->second.uses.Remove(command);
      if (const auto& place = part->second.place; place && part->second.uses.empty()) {
        family.extents.Erase(*place);
        family.parts.erase(part);
      }
    }
    if (family.root.empty() && family.derived.empty()) families_.erase(found);
  }
}

void ConcurrentUse::Search(Family& family, const Access& access) {
  if (IsInPlace(access)) {
    Search(family.root, access, /*also_reads=*/true);
    return Search(family.derived, access, /*also_reads=*/true);
  }
  Search(family.in_place, access);
  if (!access.memory->parent) return Search(family.derived, access, access.writes);
  Search(family.root, access, access.writes);
  const auto own = family.parts.find(access.memory.get());
  family.extents.ForEach(access.memory->Extent(), [&](Part* part) {
    if (own == family.parts.end() || part != &own->second)
      Search(part->uses, access, access.writes);
    return true;
  });
}

void ConcurrentUse::Search(Uses& uses, const Access& access, bool also_reads) {
  Search(uses.writes, access);
  if (also_reads) Search(uses.reads, access);
}

void ConcurrentUse::Search(Trail& trail, const Access& access) {
  constexpr size_t kMostRivals = 1024;
  if (trail.accesses.empty()) return;
  Command& command = *access.command;
  const bool is_past_fence = trail.fenced_through != 0 && command.Follows(trail.fence);
  const auto first = trail.accesses.upper_bound(is_past_fence ? trail.fenced_through : 0);
  size_t rivals = 0;
  for (auto next = trail.accesses.end(); next != first;) {
    const Access& other = *(--next)->second;
    const Command& earlier = *other.command;
    if (&earlier == &command || command.Follows(earlier.stamp)) continue;
    if (!earlier.cancelled && !earlier.IsKnownComplete() && Suspect(other, access)) return;
    if (++rivals < kMostRivals) continue;
    reporter_.NotChecked(
        command.site,
        [&] {
          return command.Name() +
                 " is not compared with all the pending commands on the relatives of " +
                 access.memory->Name() + ", since they are too many";
        },
        "wait for earlier commands now and then");
    return;
  }
  if (rivals > 0) return;
  // Commands that run side by side behind a barrier share it as their prerequisite.
  trail.fence = command.prerequisites.size() == 1 ? command.prerequisites[0]->stamp : command.stamp;
  trail.fenced_through = command.stamp.time - 1;
}

// Returns whether there is a finding for certain, so that the search can end.
bool ConcurrentUse::Suspect(const Access& earlier, const Access& later) {
  const bool either_writes = earlier.writes || later.writes;
  const bool are_exact = earlier.IsExact() && later.IsExact();
  // The races have it, and would say no less.
  if (either_writes && (are_exact || !simulated_) && Overlap(earlier.rect, later.rect)) return true;
  const bool are_relatives = either_writes && earlier.memory != later.memory &&
                             earlier.memory->Extent().Overlaps(later.memory->Extent());
  const bool can_be_proven = are_relatives && !HasAlias(earlier) && !HasAlias(later);
  const Key key{Rule::kConcurrentUse, can_be_proven ? Severity::kError : Severity::kWarning,
                later.command->site.stack.id(), earlier.command->site.stack.id()};
  std::array sides = {RaceSide::Of(earlier), RaceSide::Of(later)};
  // Beside a transfer in place, the object must not be in use at all.
  if (!are_relatives) sides[0].access.argument = sides[1].access.argument = Access::kExact;
  const bool is_certain = are_exact || !are_relatives;
  const bool is_knowable = earlier.IsKnowable() && later.IsKnowable() && evidence_.HasRoom();
  if (evidence_.Wants(key, is_certain || is_knowable)) {
    evidence_.Open({.key = key,
                    .sides = std::move(sides),
                    .describe = are_relatives ? DescribeRelatives : DescribeInPlace,
                    .any_bytes_count = true});
  }
  return is_certain;
}

std::unique_ptr<RuleFamily> MakeConcurrentUse(RuleContext& context) {
  return std::make_unique<ConcurrentUse>(context);
}

}  // namespace clrig::internal::check
