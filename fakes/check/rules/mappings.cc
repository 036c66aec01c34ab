#include "fakes/check/rules/mappings.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ranges>

#include "fakes/check/rules/concurrent_use.h"
#include "fakes/check/rules/host_pointers.h"
#include "fakes/check/rules/svm_pointers.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

constexpr unsigned kLooksBeforeTheUnmap = 4;

bool Offends(const Access& access, const Mapping& mapping) {
  const Memory& memory = *access.memory;
  const bool overlaps = RangeOf(mapping.rect).Overlaps(memory.Extent());
  if (memory.type == Type::kSvm && (memory.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0) return false;
  // Nothing in the specification asks for an unmap before the memory goes.
  if (IsSvmFree(*access.command)) return false;
  if (IsInPlace(access)) return true;
  // A mapping of any part counts for the whole object and for its parent.
  return (access.writes || mapping.writes) &&
         (overlaps || std::ranges::count(mapping.family, &memory) > 0);
}

void DescribeUse(const Mapping& mapping, const RaceCandidate& candidate, const Conflict& conflict,
                 Finding& finding) {
  const RaceSide& user = candidate.sides[1];
  const std::string object = user.access.memory->Name();
  const char* const verb = conflict.is_proven ? (conflict.writes[1] ? " writes " : " reads ")
                                              : (mapping.writes ? " may use " : " may write ");
  finding.message = user.command->Name() + verb + object + " while it is mapped for " +
                    (mapping.writes ? "writing" : "reading");
  if (!mapping.writes && !user.access.writes) finding.message += ", into its own host memory";
  finding.objects = {{object}};
  finding.calls = {user.command->As("used by"), mapping.site.As("mapped by", mapping.queue)};
  finding.fix = "enqueue the unmap first, and make the command wait for it";
}

}  // namespace

Range RangeOf(const Rect& rect) { return {rect.offset, rect.width == 0 ? 0 : rect.End()}; }

Finding::Object ObjectOf(const Mapping& mapping) {
  return {mapping.name,
          Finding::Bytes{mapping.rect.offset - mapping.start, mapping.rect.End() - mapping.start}};
}

// The specification lets a transfer read into any mapped pointer, as with pinned staging memory.
void Mappings::ExcuseHostWrites(const Command& command) {
  if (open_.empty()) return;
  const auto excuse = [this](Range addresses) {
    surroundings_.Stop(addresses);
    open_.ForEach(addresses, [](const std::shared_ptr<Mapping>& mapping) {
      mapping->disturbed = true;
      return true;
    });
  };
  if (command.kind == Command::Kind::kHostCode) return excuse({0, SIZE_MAX});
  for (const Access& access : command.accesses) {
    if (!access.memory && access.writes) excuse(access.range);
  }
}

void Mappings::Issued(Command& command) {
  ExcuseHostWrites(command);
  for (const Access& access : command.accesses) {
    if (!access.memory) continue;
    if (access.memory->type == Type::kSvm && IsSvmFree(command)) Excuse(*access.memory);
    if (access.writes && IsInPlace(access)) surroundings_.Sent(access.memory->Root());
    auto& mappings = access.memory->Root().mappings;
    for (const std::shared_ptr<Mapping>& mapping : mappings) Meet(access, mapping);
    if (!command.mapping) continue;
    command.mapping->active = command.kind == Command::Kind::kMap;
    if (!command.mapping->active) {
      std::erase(mappings, command.mapping);
      continue;
    }
    command.mapping->disturbed |= std::ranges::any_of(mappings, [&](const auto& other) {
      return other->active && other->writes && RangeOf(other->rect).Overlaps(access.range);
    });
  }
}

// A command that has just been issued uses the family of a mapped object.
void Mappings::Meet(const Access& access, const std::shared_ptr<Mapping>& mapping) {
  const Command& command = *access.command;
  if (mapping != command.mapping) surroundings_.Stop(*mapping);
  if (!mapping->active) return;
  const bool is_use =
      command.kind == Command::Kind::kOther || command.kind == Command::Kind::kHostCode;
  const bool changes = access.writes || (command.mapping && command.mapping->writes);
  if (is_use && mapping->looks++ < kLooksBeforeTheUnmap) Verify(*mapping, "noticed in");
  mapping->disturbed |= changes && access.range.Overlaps(RangeOf(mapping->rect));
  if (is_use && Offends(access, *mapping)) CheckUse(access, mapping);
}

void Mappings::CheckUse(const Access& access, const std::shared_ptr<Mapping>& mapping) {
  const Key key{Rule::kUsedWhileMapped, Severity::kError, access.command->site.stack.id(),
                mapping->site.stack.id()};
  if (!evidence_.Wants(key, access.IsKnowable())) return;
  const RaceSide host{.access = {.memory = access.memory,
                                 .rect = access.rect,
                                 .range = access.range,
                                 .writes = mapping->writes}};
  evidence_.Open(
      {key,
       {host, RaceSide::Of(access)},
       [mapping](const RaceCandidate& candidate, const Conflict& conflict, Finding& finding) {
         DescribeUse(*mapping, candidate, conflict, finding);
       }});
}

void Mappings::Completed(Command& command, bool certain) {
  if (command.kind != Command::Kind::kMap || !command.mapping || !certain) return;
  Mapping& mapping = *command.mapping;
  if (!mapping.writes && !mapping.closing && !mapping.disturbed)
    mapping.checksum = ChecksumOf(mapping.host);
  // A real driver may write its copy back at any time.
  if (simulated_ && !mapping.closing) surroundings_.Begin(command);
}

void Mappings::MayHaveFailed(Command& command) {
  if (command.kind == Command::Kind::kMap && command.mapping) command.mapping->active = false;
}

std::shared_ptr<Mapping> Mappings::Open(Memory& memory, const Rect& rect, cl_map_flags flags,
                                        const Command& map) {
  const auto mapping =
      std::make_shared<Mapping>(Mapping{.name = memory.Name(),
                                        .start = memory.offset,
                                        .rect = rect.Shifted(memory.offset),
                                        .writes = flags != CL_MAP_READ,
                                        .invalidates = flags == CL_MAP_WRITE_INVALIDATE_REGION,
                                        .site = map.site,
                                        .queue = map.queue->Name()});
  for (const Memory* part = &memory; part != nullptr; part = part->parent.get())
    mapping->family.push_back(part);
  Memory& root = memory.Root();
  if (const HostPointer* const pointer = root.host_pointer.get()) {
    const size_t start = pointer->addresses.begin + memory.offset;
    mapping->backing = {start, start + memory.size};
    mapping->watches_surroundings = root.mappings.empty();
  }
  return root.mappings.emplace_back(mapping);
}

void Mappings::Mapped(const std::shared_ptr<Mapping>& mapping) {
  if (!mapping->closing) places_[mapping.get()] = open_.Insert(RangeOf(mapping->host), mapping);
  if (!mapping->backing) WatchSystemCalls();
}

void Mappings::CheckTransfer(Range addresses) { CheckOverrun(addresses, open_, reporter_); }

// Returns whether it was open.
bool Mappings::Forget(Mapping& mapping) {
  surroundings_.Stop(mapping);
  const auto place = places_.extract(&mapping);
  if (place) open_.Erase(place.mapped());
  return !place.empty();
}

void Mappings::Excuse(Memory& memory) {
  for (const std::shared_ptr<Mapping>& mapping : memory.Root().mappings) {
    mapping->disturbed = true;
    Forget(*mapping);
  }
}

void Mappings::VerifyOpen() {
  open_.ForEach({0, SIZE_MAX}, [this](const std::shared_ptr<Mapping>& mapping) {
    // Memory of the host's own may have been freed by now.
    if (!mapping->backing) Verify(*mapping, nullptr);
    return true;
  });
}

void Mappings::WatchSystemCalls() { watches_system_calls_ |= simulated_ && errno != EFAULT; }

void Mappings::CheckSystemCalls() {
  if (!watches_system_calls_ || errno != EFAULT) return;
  watches_system_calls_ = false;
  const Site site = report::CallScope::Current();
  reporter_.Report({Rule::kNotChecked, Severity::kWarning, site.stack.id(), EFAULT},
                   [&](Finding& finding) {
                     finding.message =
                         "a system call has failed with EFAULT, as it does on a mapped pointer or "
                         "SVM outside its map, so data may be lost; clrig cannot see which call";
                     if (site.serial != 0) finding.calls = {site.As("noticed in")};
                     finding.fix =
                         "read and write files only within a region that is mapped, and check "
                         "what they return";
                   });
}

std::shared_ptr<Mapping> Mappings::Find(Memory& memory, size_t address) {
  for (const auto& mapping : std::views::reverse(memory.Root().mappings)) {
    if (mapping->family.front() == &memory && mapping->host.offset == address && !mapping->closing)
      return mapping;
  }
  return nullptr;
}

void Mappings::Close(Mapping& mapping) {
  Verify(mapping, "unmapped by");
  surroundings_.Check(mapping);
  if (mapping.invalidates && poison_ != 0) CheckFilled(mapping);
  mapping.closing = true;
  mapping.checksum.reset();
  Forget(mapping);
}

// Only an end that the host has left alone is looked for, which costs nothing.
void Mappings::CheckFilled(const Mapping& mapping) {
  const std::span bytes = ReadableBytes(RangeOf(mapping.host));
  constexpr size_t kWord = sizeof(poison_);
  if (bytes.size() < kWord) return;
  const auto is_poison = [&](size_t offset) {
    return std::memcmp(&bytes[offset], &poison_, kWord) == 0;
  };
  if (!is_poison(0) && !is_poison((bytes.size() / kWord - 1) * kWord)) return;
  reporter_.Report({Rule::kUninitializedMemory, Severity::kWarning, mapping.site.stack.id(), 0,
                    Due::kAtFailedEnd},
                   [&](Finding& finding) {
                     finding.message = "the host left part of an invalidated region of " +
                                       mapping.name + " unwritten, so its old contents are lost";
                     finding.objects = {ObjectOf(mapping)};
                     finding.calls = {mapping.site.As("mapped by", mapping.queue),
                                      report::CallScope::Current().As("unmapped by")};
                     finding.fix = "map it with CL_MAP_WRITE, or map only what is written";
                   });
}

void Mappings::Released(Object& object) {
  if (object.type != Type::kMemory) return;
  auto& memory = static_cast<Memory&>(object);
  for (const std::shared_ptr<Mapping>& mapping : memory.Root().mappings) {
    if (mapping->family.front() != &memory) continue;
    // Memory of the host's own is the host's again, and may have been freed already.
    if (!memory.Root().host_pointer) Verify(*mapping, "released by");
    mapping->disturbed = true;
    // One whose map has failed, or is still behind a user event, is not active.
    if (!Forget(*mapping) || !mapping->active) continue;
    const Site site = report::CallScope::Current();
    reporter_.Report(
        {Rule::kReleasedWhileMapped, Severity::kWarning, site.stack.id(), mapping->site.stack.id()},
        [&](Finding& finding) {
          finding.message =
              mapping->name + " is released while it is mapped, so a driver may never free it";
          finding.objects = {ObjectOf(*mapping)};
          finding.calls = {site.As("released by"), mapping->site.As("mapped by", mapping->queue)};
          finding.fix = "enqueue the unmap before the last release";
        });
  }
}

void Mappings::Verify(Mapping& mapping, const char* role) {
  if (!mapping.checksum || mapping.disturbed) return;
  if (ChecksumOf(mapping.host).value_or(*mapping.checksum) == *mapping.checksum) return;
  mapping.checksum.reset();
  reporter_.Report(
      {Rule::kWriteThroughReadMap, Severity::kError, mapping.site.stack.id()},
      [&](Finding& finding) {
        finding.message =
            "the host wrote through a mapping for reading, so the change may or may not reach " +
            mapping.name;
        finding.objects = {ObjectOf(mapping)};
        finding.calls = {mapping.site.As("mapped by", mapping.queue)};
        if (role != nullptr) finding.calls.push_back(report::CallScope::Current().As(role));
        finding.fix = "map it with CL_MAP_READ | CL_MAP_WRITE";
      });
}

void Mappings::Withdraw(Command& command, Memory& memory) {
  auto& mappings = memory.Root().mappings;
  std::erase(mappings, command.mapping);
  if (command.kind == Command::Kind::kMap) return;
  command.mapping->closing = false;
  command.mapping->active = true;
  mappings.push_back(command.mapping);
}

}  // namespace clrig::internal::check
