#include "clrig/fakes/check/internal/host_pointers.h"

#include <algorithm>
#include <array>
#include <utility>

#include "clrig/fakes/check/internal/host_bytes.h"
#include "clrig/fakes/check/internal/races.h"

namespace clrig::internal::check {
namespace {

// For each object. Bugs of this kind show early, and a long run must not pay for ever.
constexpr size_t kLargestWatched = size_t{32} << 20;
constexpr size_t kBudget = size_t{256} << 20;

// The host's bytes, if the budget still allows a pass over them.
std::span<const std::byte> Spend(HostPointer& pointer, Range addresses) {
  if (pointer.budget < addresses.size()) return {};
  pointer.budget -= addresses.size();
  return ReadableBytes(addresses);
}

void Remember(HostPointer& pointer) {
  if (!pointer.place || pointer.disturbances > 0 ||
      std::ranges::any_of(pointer.memory->mappings, &Mapping::active))
    return;
  const std::span bytes = Spend(pointer, pointer.addresses);
  pointer.contents.assign(bytes.begin(), bytes.end());
}

HostPointer* PointerOf(const Access& access) {
  return access.memory ? access.memory->Root().host_pointer.get() : nullptr;
}

// The host's memory must outlast the commands on it, not just the release.
void ForgetIfEnded(HostPointer& pointer) {
  if (!pointer.place && pointer.pending == 0) pointer.contents = std::vector<std::byte>();
}

void Disturb(Command& command, const std::shared_ptr<HostPointer>& pointer) {
  pointer->contents.clear();
  ++pointer->disturbances;
  command.disturbs.push_back(pointer);
}

void DescribeChange(const Suspicion& suspicion, const Clash& clash, Finding& finding) {
  const Party& user = suspicion.parties[1];
  const Memory& root = user.access.memory->Root();
  finding.message = "the host changed the memory behind " + root.Name() + " without a map, so " +
                    user.command->Name() + " may read the old contents";
  finding.objects = {DescribeBytes(user.access, clash.bytes)};
  finding.calls = {user.command->As("read by"), root.created.As("made by")};
  finding.fix =
      "change CL_MEM_USE_HOST_PTR memory between a map and an unmap, or send it with a write";
}

void DescribeChangeInFlight(const Suspicion& suspicion, const Clash& clash, Finding& finding) {
  const Party& user = suspicion.parties[1];
  const Memory& root = user.access.memory->Root();
  finding.message = "the host changed or freed the memory behind " + root.Name() + " while " +
                    user.command->Name() + " was pending";
  finding.objects = {DescribeBytes(user.access, clash.bytes)};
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
             .budget = memory.size <= kLargestWatched ? kBudget : 0};
  // With two objects over them, the bytes may change through either.
  index_.ForEach(pointer.addresses, [&pointer](HostPointer* other) {
    other->budget = pointer.budget = 0;
    return true;
  });
  pointer.place = index_.Insert(pointer.addresses, &pointer);
  Remember(pointer);
}

void HostPointers::Released(Memory& memory) {
  HostPointer* const pointer = memory.host_pointer.get();
  if (pointer == nullptr || !pointer->place) return;
  index_.Erase(*std::exchange(pointer->place, std::nullopt));
  pointer->last_use.reset();
  ForgetIfEnded(*pointer);
}

bool HostPointers::Backs(Range addresses) const {
  bool found = false;
  index_.ForEach(addresses, [&found](const HostPointer* /*pointer*/) { return !(found = true); });
  return found;
}

bool HostPointers::Concern(const Command& command) {
  return std::ranges::any_of(command.accesses, PointerOf);
}

void HostPointers::WillRun(const Command& command) {
  if (command.kind != Command::Kind::kOther) return;
  for (const Access& access : command.accesses) {
    if (HostPointer* const own = PointerOf(access)) CheckChanges(access, *own, /*in_flight=*/true);
  }
}

void HostPointers::Done(const Command& command) {
  for (const Access& access : command.accesses) {
    HostPointer* const own = PointerOf(access);
    if (own == nullptr || !command.was_issued) continue;
    --own->pending;
    ForgetIfEnded(*own);
  }
}

void HostPointers::Issued(Command& command) {
  const auto disturb = [&command](const HostPointer* pointer) {
    Disturb(command, pointer->memory->host_pointer);
    return true;
  };
  if (command.kind == Command::Kind::kHostCode) index_.ForEach({0, SIZE_MAX}, disturb);
  for (const Access& access : command.accesses) {
    HostPointer* const own = PointerOf(access);
    if (own == nullptr) continue;
    ++own->pending;
    if (!own->place) continue;
    CheckOverlap(access, *own);
    if (command.kind == Command::Kind::kUnmap) {
      Remember(*own);
    } else if (command.kind != Command::Kind::kMigration) {
      CheckChanges(access, *own, /*in_flight=*/false);
    }
  }
  for (const Access& access : command.accesses) {
    if (access.memory) {
      const auto& own = access.memory->Root().host_pointer;
      const bool copies_back =
          command.kind == Command::Kind::kMap || command.kind == Command::Kind::kMigration;
      if (own && (copies_back || (access.writes && own->device_may_write &&
                                  command.kind != Command::Kind::kUnmap)))
        Disturb(command, own);
    } else if (access.writes) {
      index_.ForEach(access.range, disturb);
    }
  }
}

void HostPointers::Completed(Command& command, bool certain) {
  for (const auto& pointer : std::exchange(command.disturbs, {})) {
    if (!certain) pointer->budget = 0;
    --pointer->disturbances;
    Remember(*pointer);
  }
}

void HostPointers::CheckChanges(const Access& access, HostPointer& own, bool in_flight) {
  if (own.contents.empty() || access.range.end > own.contents.size()) return;
  const size_t start = own.addresses.begin;
  const std::span now = Spend(own, {start + access.range.begin, start + access.range.end});
  if (now.empty()) {
    own.contents = std::vector<std::byte>();
    return;
  }
  const std::span before = std::span(own.contents).subspan(access.range.begin, now.size());
  sim::ByteSet changed = sim::ByteSet::Differences(before, now);
  if (changed.empty()) return;
  changed = changed.Shifted(access.range.begin) & sim::ByteSet(access.rect);
  for (const auto [begin, end] : changed.runs())
    std::ranges::copy(now.subspan(begin - access.range.begin, end - begin), &own.contents[begin]);

  // A change before the command is harmless if it overwrites it. One under the command is a race.
  const bool may_read =
      in_flight ||
      (access.IsExact() ? !access.writes : (access.memory->flags & CL_MEM_WRITE_ONLY) == 0);
  // A real driver may itself write its copy back at any time.
  const Key key{Rule::kHostPtrNotMapped,
                simulated_ || !own.was_written ? Severity::kError : Severity::kWarning,
                access.command->site.stack.id(), own.memory->created.stack.id()};
  if (changed.empty() || !may_read || !evidence_.Wants(key, access.IsExact())) return;
  const Party host{.access = {.memory = access.memory,
                              .rect = access.rect,
                              .range = access.range,
                              .writes = true},
                   .bytes = std::move(changed)};
  evidence_.Open({.key = key,
                  .parties = {host, Party::Of(access)},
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
    const Party rival{.command = other->last_use == command ? nullptr : other->last_use};
    evidence_.Open({key,
                    {rival, Party{.command = command}},
                    [sides = std::array{SideOf(*other), SideOf(own)}](
                        const Suspicion& suspicion, const Clash& /*clash*/, Finding& finding) {
                      DescribeOverlap(sides, *suspicion.parties[1].command, finding);
                    }});
    return false;
  });
}

}  // namespace clrig::internal::check
