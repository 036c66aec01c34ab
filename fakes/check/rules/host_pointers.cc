#include "fakes/check/rules/host_pointers.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "fakes/check/rules/races.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

// For each object. A kernel may touch little of what is compared for it, so a long loop has to stop
// paying. A transfer costs as much as its comparison, and needs no budget.
constexpr size_t kBudgetBytes = size_t{32} << 30;
constexpr size_t kBudgetPasses = 64;

ByteSet BytesIn(Range range) { return ByteSet(Rect::Run(range.begin, range.size())); }

struct HostEffects {
  std::vector<std::shared_ptr<HostPointer>> disturbed;
  std::vector<std::pair<std::shared_ptr<HostPointer>, ByteSet>> changes_met;
};

HostPointer* PointerOf(const Access& access) {
  return access.memory ? access.memory->Root().host_pointer.get() : nullptr;
}

// The host's memory must outlast the commands on it, not just the release.
void ForgetIfEnded(HostPointer& pointer) {
  if (!pointer.place && pointer.pending == 0) pointer.contents = std::vector<std::byte>();
}

void DescribeChange(const RaceCandidate& candidate, const Conflict& conflict, Finding& finding) {
  const RaceSide& user = candidate.sides[1];
  const Memory& root = user.access.memory->Root();
  finding.message = "the host changed the memory behind " + root.Name() + " without a map, so " +
                    user.command->Name() + " may read the old contents";
  finding.objects = {DescribeBytes(user.access, conflict.bytes)};
  finding.calls = {user.command->As("read by"), root.created.As("made by")};
  finding.fix =
      "change CL_MEM_USE_HOST_PTR memory between a map and an unmap, or send it with a write";
}

void DescribeChangeInFlight(const RaceCandidate& candidate, const Conflict& conflict,
                            Finding& finding) {
  const RaceSide& user = candidate.sides[1];
  const Memory& root = user.access.memory->Root();
  finding.message = "the host changed or freed the memory behind " + root.Name() + " while " +
                    user.command->Name() + " was pending";
  finding.objects = {DescribeBytes(user.access, conflict.bytes)};
  finding.calls = {user.command->As("used by"), root.created.As("made by")};
  finding.fix = "wait for the command first, or free the memory in a destructor callback";
}

struct Side {
  std::string name;
  Range addresses;
  Site created;
};

Side SideOf(const HostPointer& pointer) {
  return {pointer.memory->Name(), pointer.addresses, pointer.memory->created};
}

void DescribeOverlap(const std::array<Side, 2>& sides, const Command& user, Finding& finding) {
  const auto& [first, second] = sides;
  finding.message = "commands use " + first.name + " and " + second.name +
                    ", which lie over the same host memory";
  const Range shared{std::max(first.addresses.begin, second.addresses.begin),
                     std::min(first.addresses.end, second.addresses.end)};
  finding.calls = {user.As("used by")};
  for (const auto& [name, addresses, created] : sides) {
    finding.objects.push_back(
        {name, Finding::Bytes{shared.begin - addresses.begin, shared.end - addresses.begin}});
    finding.calls.push_back(created.As(name + " made by"));
  }
  finding.fix = "make one buffer over the memory, and sub-buffers of it";
}

}  // namespace

void HostPointers::Created(Memory& memory, size_t address, bool device_may_write) {
  memory.host_pointer = std::make_shared<HostPointer>();
  HostPointer& pointer = *memory.host_pointer;
  pointer = {.memory = &memory,
             .addresses = {address, address + memory.size},
             .device_may_write = device_may_write,
             .unsettled = BytesIn(memory.Extent()),
             .budget = std::max(kBudgetBytes, kBudgetPasses * memory.size)};
  // No change to it can go astray.
  if (memory.copies == Copies::kCoherent) pointer.budget = 0;
  index_.ForEach(pointer.addresses, [](HostPointer* other) {
    other->unsettled = BytesIn(other->memory->Extent());
    return true;
  });
  pointer.place = index_.Insert(pointer.addresses, &pointer);
  Remember(pointer);
}

bool HostPointers::Spend(HostPointer& pointer, size_t bytes) {
  if (pointer.budget == 0) return false;
  pointer.budget -= std::min(pointer.budget, bytes);
  if (pointer.budget > 0) return true;
  pointer.contents = std::vector<std::byte>();
  reporter_.NotChecked(
      pointer.memory->created,
      [&] {
        return "the host's changes to the memory behind " + pointer.memory->Name() +
               " were looked for only at first, since comparing it for each command costs too much";
      },
      "check a run with fewer commands or a smaller object too");
  return false;
}

void HostPointers::Disturb(Command& command, const HostPointer& pointer, Range bytes,
                           bool is_exact) const {
  const auto& own =
      command.slots.Get<HostEffects>().disturbed.emplace_back(pointer.memory->host_pointer);
  ++own->disturbances;
  // A real driver may write back more than it was asked for.
  own->unsettled = own->unsettled | BytesIn(simulated_ ? bytes : own->memory->Extent());
  own->is_unsettled_by_guess |= !is_exact || (!simulated_ && bytes.size() < own->memory->size);
}

void HostPointers::Remember(HostPointer& pointer) {
  if (pointer.unsettled.empty() || !pointer.place || pointer.disturbances > 0 ||
      pointer.is_in_doubt || std::ranges::any_of(pointer.memory->mappings, &Mapping::active))
    return;
  // With two objects over them, the bytes may change through either.
  bool is_shared = false;
  index_.ForEach(pointer.addresses, [&](const HostPointer* other) {
    is_shared = other != &pointer;
    return !is_shared;
  });
  if (is_shared) return;
  const auto [first, last] = pointer.unsettled.Bounds();
  if (!Spend(pointer, std::exchange(pointer.is_unsettled_by_guess, false) ? last - first : 0))
    return;
  const std::span now = ReadableBytes(pointer.addresses);
  if (now.empty()) return;
  pointer.contents.resize(now.size());
  for (const auto [begin, end] : pointer.unsettled.runs())
    std::ranges::copy(now.subspan(begin, end - begin), &pointer.contents[begin]);
  pointer.unsettled = {};
}

void HostPointers::Released(Object& object) {
  if (object.type != Type::kMemory) return;
  auto& memory = static_cast<Memory&>(object);
  HostPointer* const pointer = memory.host_pointer.get();
  if (pointer == nullptr || !pointer->place) return;
  index_.Erase(*std::exchange(pointer->place, std::nullopt));
  pointer->last_use.reset();
  ForgetIfEnded(*pointer);
  if (pointer->pending > 0) return;
  index_.ForEach(pointer->addresses, [this](HostPointer* other) {
    Remember(*other);
    return true;
  });
}

bool HostPointers::Backs(Range addresses) const {
  bool found = false;
  index_.ForEach(addresses, [&found](const HostPointer* /*pointer*/) { return !(found = true); });
  return found;
}

bool HostPointers::WillRun(Command& command, bool /*awaited*/) {
  if (command.kind != Command::Kind::kOther) return true;
  const uint64_t call = report::CallScope::CurrentSerial();
  for (const Access& access : command.accesses) {
    HostPointer* const own = PointerOf(access);
    // A call may run many commands, and the host changes nothing meanwhile.
    if (own == nullptr || (call != 0 && own->compared_in == call)) continue;
    if (own->memory->HasLastingMaps()) continue;
    CheckChanges(access, *own, /*in_flight=*/true);
    if (access.range.size() == own->addresses.size() && access.rect.RowCount() == 1)
      own->compared_in = call;
  }
  return true;
}

void HostPointers::Done(Command& command) {
  for (const Access& access : command.accesses) {
    HostPointer* const own = PointerOf(access);
    if (own == nullptr || !command.was_issued) continue;
    --own->pending;
    ForgetIfEnded(*own);
  }
}

void HostPointers::Issued(Command& command) {
  const auto disturb = [&](Range addresses, bool is_exact) {
    index_.ForEach(addresses, [&](const HostPointer* pointer) {
      const auto [start, end] = pointer->addresses;
      Disturb(command, *pointer,
              {std::max(addresses.begin, start) - start, std::min(addresses.end, end) - start},
              is_exact);
      return true;
    });
  };
  if (command.kind == Command::Kind::kHostCode) disturb({0, SIZE_MAX}, /*is_exact=*/false);
  for (const Access& access : command.accesses) {
    HostPointer* const own = PointerOf(access);
    if (own == nullptr) continue;
    ++own->pending;
    command.is_followed = true;
    if (!own->place || own->memory->HasLastingMaps()) continue;
    CheckOverlap(access, *own);
    if (command.kind == Command::Kind::kUnmap) {
      Remember(*own);
    } else if (command.kind != Command::Kind::kMigration || access.writes) {
      CheckChanges(access, *own, /*in_flight=*/false);
    }
  }
  for (const Access& access : command.accesses) {
    if (access.memory) {
      if (access.memory->HasLastingMaps()) continue;
      const auto& own = access.memory->Root().host_pointer;
      const bool copies_back =
          command.kind == Command::Kind::kMap || command.kind == Command::Kind::kMigrationToHost;
      if (own && (copies_back || (access.writes && own->device_may_write &&
                                  command.kind != Command::Kind::kUnmap)))
        Disturb(command, *own, access.range, access.IsExact());
    } else if (access.writes) {
      disturb(access.range, /*is_exact=*/true);
    }
  }
}

bool HostPointers::Needs(const Command& command) const {
  return command.slots.Find<HostEffects>() != nullptr;
}

void HostPointers::Completed(Command& command, bool certain) {
  const auto* const effects = command.slots.Find<HostEffects>();
  if (effects == nullptr) return;
  for (const auto& [pointer, changes] : effects->changes_met) {
    if (command.cancelled) pointer->unmet_changes = pointer->unmet_changes | changes;
  }
  for (const auto& pointer : effects->disturbed) {
    if (!command.cancelled) pointer->is_in_doubt = !certain;
    --pointer->disturbances;
    Remember(*pointer);
  }
  command.slots.Drop<HostEffects>();
}

std::span<const std::byte> HostPointers::Look(HostPointer& own, const Access& access) {
  if (!own.unsettled.empty() || access.range.end > own.contents.size() ||
      !Spend(own, access.IsExact() ? 0 : access.range.size()))
    return {};
  const size_t start = own.addresses.begin;
  return ReadableBytes({start + access.range.begin, start + access.range.end});
}

std::optional<bool> HostPointers::CatchUp(HostPointer& own, const Access& access) {
  const std::span now = Look(own, access);
  if (now.empty()) return std::nullopt;
  std::byte* const before = &own.contents[access.range.begin];
  if (std::memcmp(before, now.data(), now.size()) == 0) return false;
  std::ranges::copy(now, before);
  return true;
}

ByteSet HostPointers::TakeChanges(HostPointer& own, const Access& access) {
  const std::span now = Look(own, access);
  if (now.empty()) return {};
  const std::span before = std::span(own.contents).subspan(access.range.begin, now.size());
  const ByteSet differences = ByteSet::Differences(before, now);
  if (!differences.empty()) std::ranges::copy(now, before.begin());
  return differences.Shifted(access.range.begin);
}

void HostPointers::CheckChanges(const Access& access, HostPointer& own, bool in_flight) {
  Command& command = *access.command;
  if (const ByteSet changes = TakeChanges(own, access); !changes.empty())
    own.unmet_changes = own.unmet_changes | changes;
  // A migration reads nothing, and does not take the host's changes to the device.
  if (own.unmet_changes.empty() ||
      (command.kind == Command::Kind::kMigrationToHost && !access.writes))
    return;
  ByteSet changed = own.unmet_changes & ByteSet(access.rect);
  own.unmet_changes = own.unmet_changes - changed;
  if (!command.accepted)
    command.slots.Get<HostEffects>().changes_met.emplace_back(access.memory->Root().host_pointer,
                                                              changed);

  // A change before the command is harmless if it overwrites it. One under the command is a race.
  const bool may_read =
      in_flight ||
      (access.IsExact() ? !access.writes : (access.memory->flags & CL_MEM_WRITE_ONLY) == 0);
  // A real driver may itself write its copy back at any time.
  const Key key{Rule::kHostPtrNotMapped,
                simulated_ || !own.was_written ? Severity::kError : Severity::kWarning,
                access.command->site.stack.id(), own.memory->created.stack.id()};
  if (changed.empty() || !may_read || !evidence_.Wants(key, access.IsKnowable())) return;
  evidence_.Open({.key = key,
                  .sides = {RaceSide::OfHost(access, std::move(changed)), RaceSide::Of(access)},
                  .describe = in_flight ? DescribeChangeInFlight : DescribeChange,
                  .later_must_read = !in_flight});
}

void HostPointers::CheckOverlap(const Access& access, HostPointer& own) {
  const CommandPtr command = access.command->shared_from_this();
  own.was_written |= access.writes;
  own.last_use = command;
  index_.ForEach(own.addresses, [&](const HostPointer* other) {
    // Images may interleave their rows.
    if (other == &own || !other->last_use || !own.memory->IsBuffer() || !other->memory->IsBuffer())
      return true;
    // One whose work had ended when the other was made has merely not been released yet.
    const Command& earlier = *other->last_use;
    if (earlier.site.serial < own.memory->created.serial &&
        (earlier.IsKnownComplete() || !other->was_written))
      return true;

    const bool is_certain = own.was_written || other->was_written || other->last_use == command;
    const uintptr_t first = own.memory->created.stack.id();
    const uintptr_t second = other->memory->created.stack.id();
    const Key key{Rule::kHostPtrOverlap, is_certain ? Severity::kError : Severity::kWarning,
                  std::min(first, second), std::max(first, second)};
    // Nothing is left to prove, but either call may yet be refused.
    const RaceSide rival{.command = other->last_use == command ? nullptr : other->last_use};
    evidence_.Open(
        {key,
         {rival, RaceSide{.command = command}},
         [sides = std::array{SideOf(*other), SideOf(own)}](
             const RaceCandidate& candidate, const Conflict& /*conflict*/, Finding& finding) {
           DescribeOverlap(sides, *candidate.sides[1].command, finding);
         }});
    return false;
  });
}

}  // namespace clrig::internal::check
