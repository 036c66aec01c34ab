#include "clrig/fakes/check/internal/host_pointers.h"

#include <algorithm>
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
  if (!pointer.place || pointer.budget < addresses.size()) return {};
  pointer.budget -= addresses.size();
  return ReadableBytes(addresses);
}

void Remember(HostPointer& pointer) {
  const bool is_mapped =
      pointer.place && std::ranges::any_of(pointer.memory->mappings,
                                           [](const auto& mapping) { return mapping->active; });
  if (pointer.disturbances > 0 || is_mapped) return;
  const std::span bytes = Spend(pointer, pointer.addresses);
  pointer.contents.assign(bytes.begin(), bytes.end());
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
  pointer->contents = std::vector<std::byte>();
}

bool HostPointers::Backs(Range addresses) const {
  bool found = false;
  index_.ForEach(addresses, [&found](const HostPointer* /*pointer*/) { return !(found = true); });
  return found;
}

void HostPointers::Issued(Command& command) {
  if (index_.empty()) return;
  for (const Access& access : command.accesses) {
    HostPointer* const own = access.memory ? access.memory->Root().host_pointer.get() : nullptr;
    if (own == nullptr || !own->place) continue;
    CheckOverlap(access, *own);
    if (command.kind == Command::Kind::kUnmap) {
      Remember(*own);
    } else if (command.kind != Command::Kind::kMigration) {
      CheckChanges(access, *own);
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
      index_.ForEach(access.range, [&command](const HostPointer* pointer) {
        Disturb(command, pointer->memory->host_pointer);
        return true;
      });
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

void HostPointers::CheckChanges(const Access& access, HostPointer& own) {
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

  const bool may_read =
      access.IsExact() ? !access.writes : (access.memory->flags & CL_MEM_WRITE_ONLY) == 0;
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
                  .describe = DescribeChange,
                  .later_must_read = true});
}

// An object that was last used before the other was made has merely not been released yet.
void HostPointers::CheckOverlap(const Access& access, HostPointer& own) {
  const Command& command = *access.command;
  own.was_written |= access.writes;
  own.last_use = command.site;
  index_.ForEach(own.addresses, [&](const HostPointer* other) {
    if (other == &own || other->last_use.serial < own.memory->created.serial) return true;
    // Images may interleave their rows.
    if (!own.memory->IsBuffer() || !other->memory->IsBuffer()) return true;
    const bool is_certain =
        own.was_written || other->was_written || other->last_use.serial == command.site.serial;
    const Key key{Rule::kHostPtrOverlap, is_certain ? Severity::kError : Severity::kWarning,
                  std::max(own.memory->created.stack.id(), other->memory->created.stack.id()),
                  std::min(own.memory->created.stack.id(), other->memory->created.stack.id())};
    reporter_.Report(key, [&](Finding& finding) {
      finding.message = "commands use " + other->memory->Name() + " and " + own.memory->Name() +
                        ", which lie over the same host memory";
      const Range shared{std::max(own.addresses.begin, other->addresses.begin),
                         std::min(own.addresses.end, other->addresses.end)};
      finding.calls = {command.As("used by")};
      for (const HostPointer* pointer : {other, static_cast<const HostPointer*>(&own)}) {
        const size_t start = pointer->addresses.begin;
        finding.objects.push_back(
            {pointer->memory->Name(), Finding::Bytes{shared.begin - start, shared.end - start}});
        finding.calls.push_back(pointer->memory->created.As(pointer->memory->Name() + " made by"));
      }
      finding.fix = "make one buffer over the memory, and sub-buffers of it";
    });
    return false;
  });
}

}  // namespace clrig::internal::check
