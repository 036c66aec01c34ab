#include "fakes/check/rules/migrations.h"

#include <algorithm>
#include <string>
#include <utility>

#include "fakes/check/rules/races.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

struct Moves {
  std::vector<const Access*> host_uses;  // of CL_MEM_USE_HOST_PTR's memory
  std::vector<const Access*> sends;
  std::vector<std::shared_ptr<Memory>> arrivals;  // that were not on the device before
  std::vector<std::shared_ptr<DeviceResult>> results;
  std::shared_ptr<Memory> absent;  // that it would migrate to the host
  std::optional<Ticket> unwaited;
};

bool HasTwoCopies(const Access& access) {
  return access.memory && access.memory->copies == Copies::kSeparate;
}

TwoCopies& CopiesOf(const Access& access) { return *access.memory->Root().two_copies; }

// Null unless the host has had a pointer to its copy, and still has the buffer.
HostPointer* VisibleCopyOf(const Access& access) {
  HostPointer* const pointer = access.memory->Root().host_pointer.get();
  return pointer != nullptr && pointer->place ? pointer : nullptr;
}

bool HostHoldsPointer(const Access& access) {
  return (access.memory->Root().flags & CL_MEM_USE_HOST_PTR) != 0 || !CopiesOf(access).maps.empty();
}

bool IsResident(const Memory& memory) { return memory.is_resident || memory.Root().is_resident; }
bool IsWriteOnly(const Memory& memory) { return (memory.flags & CL_MEM_WRITE_ONLY) != 0; }

bool IsOnItsDevice(const Access& access) {
  const auto has = [&](const Memory& memory) {
    return memory.is_resident &&
           std::ranges::count(memory.residences, access.command->queue->device) != 0;
  };
  return has(*access.memory) || has(access.memory->Root());
}

void Arrive(const Access& access) {
  if (!IsOnItsDevice(access)) access.memory->residences.push_back(access.command->queue->device);
  if (IsResident(*access.memory)) return;
  access.memory->is_resident = true;
  access.memory->bringer = access.command->shared_from_this();
  access.command->slots.Get<Moves>().arrivals.push_back(access.memory);
}

void UseHostCopy(const Access& access) {
  if ((access.memory->Root().flags & CL_MEM_USE_HOST_PTR) == 0) return;
  access.command->slots.Get<Moves>().host_uses.push_back(&access);
  access.command->is_followed = true;
}

bool IsHostCopyGone(const Access* access) {
  const size_t start = access->memory->Root().host_pointer->addresses.begin;
  return ReadableBytes({start + access->range.begin, start + access->range.end}).empty();
}

void ForgetUnsent(const Access& access) {
  ByteSet& unsent = CopiesOf(access).unsent;
  if (!unsent.empty()) unsent = unsent - ByteSet(access.rect);
}

// A write-only argument is taken at its word, which spares most launches their footprints.
bool HasWritten(const Access& access) {
  if (IsWriteOnly(*access.memory)) return true;
  const Footprint* const footprint = access.command->footprint.get();
  if (footprint == nullptr) return false;
  if (footprint->precision() != Footprint::Precision::kExact)
    return !footprint->Of(access.argument).written.empty();
  return footprint->Touches(access.argument, ByteSet(Rect::Run(0, access.memory->size)), {}) ==
         Footprint::Touch::kWritten;
}

void DescribeUnsent(const RaceCandidate& candidate, const Conflict& conflict, Finding& finding) {
  const RaceSide& user = candidate.sides[1];
  const Memory& root = user.access.memory->Root();
  finding.message = user.command->Name() + (conflict.is_proven ? " reads" : " may read") +
                    " the device's copy of " + root.Name() +
                    ", which lacks what the host has put in its own";
  finding.objects = {DescribeBytes(user.access, conflict.bytes)};
  finding.calls = {user.command->As("read by"), root.created.As("made by")};
  finding.fix =
      "call clEnqueueMigrateMemObjects with flags 0 after the host's change and before this "
      "command; a launch migrates a buffer only the first time";
}

}  // namespace

void Migrations::Created(Memory& root) {
  root.two_copies = std::make_shared<TwoCopies>();
  if ((root.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0)
    root.two_copies->unsent = ByteSet(Rect::Run(0, root.size));
}

void Migrations::Mapped(Memory& memory, const Rect& rect, cl_map_flags flags, size_t address) {
  Memory& root = memory.Root();
  if (!root.host_pointer && root.references > 0) {
    host_pointers_.Created(root, address - rect.offset - memory.offset, /*device_may_write=*/false);
    // They were issued while nobody could see what they do to the host's copy.
    for (const CommandPtr& user : root.users.Pending()) {
      if (user->was_issued && !user->IsKnownComplete())
        host_pointers_.Disturb(*user, *root.host_pointer, root.Extent(), /*is_exact=*/true);
    }
  }
  if (memory.copies != Copies::kSeparate) return;
  TwoCopies::Region& region = root.two_copies->maps[address];
  region = {Rect::Run(rect.offset + memory.offset, std::max(region.rect.width, rect.width)),
            (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0};
}

std::optional<Rect> Migrations::Unmapped(Memory& memory, size_t address) {
  if (memory.copies != Copies::kSeparate) return std::nullopt;
  const auto map = memory.Root().two_copies->maps.extract(address);
  if (!map || !map.mapped().writes) return std::nullopt;
  return map.mapped().rect;
}

void Migrations::Issued(Command& command) {
  using enum Command::Kind;
  for (Access& access : command.accesses) {
    if (!HasTwoCopies(access)) continue;
    if (command.kernel) {
      Launch(access);
    } else if (command.kind == kMigration || command.kind == kMigrationToHost) {
      Migrate(access);
    } else if (command.kind == kUnmap) {
      access.writes = false;
      if (IsResident(*access.memory)) SendAlone(access);
    } else {
      Transfer(access);
    }
  }
  // Only now, since a buffer may be two of its arguments.
  for (const Access& access : command.accesses) {
    if (!command.kernel || !HasTwoCopies(access) || !access.writes) continue;
    CopiesOf(access).device_has_more = true;
    if (!HostHoldsPointer(access)) continue;
    command.slots.Get<Moves>().results.push_back(
        CopiesOf(access).results.emplace_back(std::make_shared<DeviceResult>(DeviceResult{
            .range = access.range, .argument = access.argument, .refusals = refusals_})));
  }
}

void Migrations::Migrate(Access& access) {
  Command& command = *access.command;
  // Under CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED no byte moves.
  if (std::exchange(access.writes, false)) return Arrive(access);
  if (command.kind == Command::Kind::kMigration) {
    SendAlone(access);
    return Arrive(access);
  }
  Moves& moves = command.slots.Get<Moves>();
  command.is_followed = true;
  if (!IsResident(*access.memory)) {
    moves.absent = access.memory;
    return;
  }
  UseHostCopy(access);
  Fetch(access);
  if (moves.unwaited || !HostHoldsPointer(access)) return;
  moves.unwaited = reporter_.Report(
      {Rule::kReadNotWaited, Severity::kWarning, command.site.stack.id(), 0, Due::kAtEnd},
      [&](Finding& finding) {
        finding.message = "the program ended without waiting for this migration, so the host's " +
                          ("copy of " + access.memory->Name()) + " may not hold the result";
        finding.calls = {command.As("migrated by")};
        finding.fix = "wait for the migration's event or its queue before the result is used";
      });
}

void Migrations::Launch(const Access& access) {
  if (IsWriteOnly(*access.memory)) {
    Overwrite(access);
  } else if (IsOnItsDevice(access)) {
    CheckSent(access);
  } else {
    Send(access);
  }
  Arrive(access);
  UseResults(access);
  // What it writes is newer than the host's bytes.
  if (access.writes) ForgetUnsent(access);
}

void Migrations::Transfer(const Access& access) {
  const Command& command = *access.command;
  const bool is_copy = command.accesses.size() == 2 && command.accesses[0].memory != nullptr &&
                       command.accesses[1].memory != nullptr;
  const bool reaches_device = !command.stays_on_host && (is_copy || IsResident(*access.memory));
  TwoCopies& copies = CopiesOf(access);
  if (!is_copy || command.stays_on_host) UseHostCopy(access);
  if (!access.writes) {
    if (!reaches_device) return;
    if (!is_copy) return Fetch(access);
    CheckSent(access);
    return UseResults(access);
  }
  if (!reaches_device) {
    copies.unsent = copies.unsent | ByteSet(access.rect);
    return ChangeHostCopy(access);
  }
  ForgetUnsent(access);
  if (!is_copy) return ChangeHostCopy(access);
  Overwrite(access);
  copies.device_has_more = true;
  Arrive(access);
}

// Nothing will miss what the host has changed of these bytes so far.
void Migrations::Overwrite(const Access& access) {
  HostPointer* const pointer = VisibleCopyOf(access);
  if (pointer != nullptr && !host_pointers_.CatchUp(*pointer, access).has_value())
    ChangeHostCopy(access);
}

// For a command that does nothing else. If it only repeats the device's bytes, it races with no
// reader.
void Migrations::SendAlone(Access& access) {
  const bool is_resident = IsResident(*access.memory);
  const bool may_overwrite = CopiesOf(access).device_has_more;
  const bool has_news = Send(access);
  access.writes = !is_resident || has_news || may_overwrite;
  // A launch migrates a buffer that is not on the device yet.
  access.may_be_needless = is_resident ? !has_news : !IsWriteOnly(*access.memory);
}

// Returns whether the host's copy may have changed since the device last got it.
bool Migrations::Send(const Access& access) {
  Command& command = *access.command;
  const Memory& root = access.memory->Root();
  TwoCopies& copies = CopiesOf(access);
  const bool changes = !(copies.unsent & ByteSet(access.rect)).empty();
  UseHostCopy(access);
  ForgetUnsent(access);
  if (access.range.size() == root.size) copies.device_has_more = false;
  HostPointer* const pointer = VisibleCopyOf(access);
  if (pointer == nullptr) return changes;

  const std::optional<bool> has_changed = host_pointers_.CatchUp(*pointer, access);
  if (!has_changed) {
    ChangeHostCopy(access);
    return true;
  }
  if (const CommandPtr earlier = copies.sender.lock();
      *has_changed && earlier && !earlier->IsKnownComplete() && !earlier->cancelled &&
      copies.sent.Contains(access.range))
    ReportChangedSource(*earlier, root);
  copies.sender = command.shared_from_this();
  copies.sent = access.range;
  command.slots.Get<Moves>().sends.push_back(&access);
  command.is_followed = true;
  return changes || *has_changed;
}

void Migrations::Fetch(const Access& access) {
  if (access.rect.ByteCount() == access.memory->Root().size)
    CopiesOf(access).device_has_more = false;
  ForgetUnsent(access);
  ChangeHostCopy(access);
  UseResults(access);
}

void Migrations::ChangeHostCopy(const Access& access) {
  if (const HostPointer* const pointer = VisibleCopyOf(access))
    host_pointers_.Disturb(*access.command, *pointer, access.range, /*is_exact=*/true);
}

// For a command that may read the device's copy.
void Migrations::CheckSent(const Access& access) {
  ByteSet& unsent = CopiesOf(access).unsent;
  if (HostPointer* const pointer = VisibleCopyOf(access))
    unsent = unsent | host_pointers_.TakeChanges(*pointer, access);
  if (unsent.empty()) return;
  ByteSet missed = unsent & ByteSet(access.rect);
  const Key key{Rule::kMissingMigration, Severity::kError, access.command->site.stack.id(),
                access.memory->Root().created.stack.id()};
  if (missed.empty() || !evidence_.Wants(key, access.IsKnowable())) return;
  evidence_.Open({.key = key,
                  .sides = {RaceSide::OfHost(access, std::move(missed)), RaceSide::Of(access)},
                  .describe = DescribeUnsent,
                  .later_must_read = true});
}

void Migrations::UseResults(const Access& access) {
  std::erase_if(CopiesOf(access).results, [&](const std::shared_ptr<DeviceResult>& result) {
    if (result->range.Overlaps(access.range)) Withdraw(*result);
    return result->is_used;
  });
}

void Migrations::Withdraw(DeviceResult& result) {
  result.is_used = true;
  for (const Ticket ticket : std::exchange(result.tickets, {})) reporter_.Add(ticket, -1);
  reported_.erase(&result);
}

void Migrations::ExcuseResults() {
  ++refusals_;
  while (!reported_.empty()) Withdraw(*reported_.begin()->first);
}

bool Migrations::WillRun(Command& command, bool /*awaited*/) {
  const auto* const moves = command.slots.Find<Moves>();
  if (moves == nullptr) return true;
  if (const auto gone = std::ranges::find_if(moves->host_uses, IsHostCopyGone);
      gone != moves->host_uses.end()) {
    ReportFreedCopy(command, (*gone)->memory->Root());
    return false;
  }
  for (const Access* access : moves->sends) {
    HostPointer* const pointer = access->memory->Root().host_pointer.get();
    if (host_pointers_.CatchUp(*pointer, *access).value_or(false) && !IsWriteOnly(*access->memory))
      ReportChangedSource(command, access->memory->Root());
  }
  for (const Access& access : command.accesses) {
    command.is_contested |= std::ranges::any_of(moves->results, [&](const auto& result) {
      return !result->is_used && result->argument == access.argument &&
             !IsWriteOnly(*access.memory);
    });
  }
  if (moves->absent) ReportAbsent(command, *moves->absent, nullptr);
  if (command.kind != Command::Kind::kMigrationToHost) return true;
  // The program may stop at the failure, before the launch could prove the race.
  for (const Access& access : command.accesses) {
    const CommandPtr launch = access.memory->bringer.lock();
    if (launch && launch->kernel && launch->run == Command::Run::kNotYet &&
        !launch->IsKnownComplete() && launch->site.serial < command.site.serial)
      ReportAbsent(command, *access.memory, launch.get());
  }
  return true;
}

bool Migrations::Needs(const Command& command) const {
  const auto* const moves = command.slots.Find<Moves>();
  return moves != nullptr &&
         (moves->unwaited ||
          std::ranges::any_of(moves->results, [](const auto& result) { return !result->is_used; }));
}

void Migrations::Completed(Command& command, bool certain) {
  auto* const moves = command.slots.Find<Moves>();
  if (moves == nullptr) return;
  if (moves->unwaited) reporter_.Add(*moves->unwaited, -1);
  for (const std::shared_ptr<Memory>& memory : moves->arrivals)
    memory->is_resident = !command.cancelled;
  const bool has_run = certain && !command.cancelled && command.run != Command::Run::kNotYet;
  for (const std::shared_ptr<DeviceResult>& result : moves->results) {
    const auto access = std::ranges::find(command.accesses, result->argument, &Access::argument);
    if (has_run && !result->is_used && result->refusals == refusals_ && HasWritten(*access))
      ReportResult(*access, result);
  }
  command.slots.Drop<Moves>();
}

// `launch` is the one that it has overtaken, if any.
void Migrations::ReportAbsent(const Command& migration, const Memory& memory,
                              const Command* launch) {
  reporter_.Report(
      {Rule::kMissingMigration, Severity::kError, migration.site.stack.id()},
      [&](Finding& finding) {
        finding.message =
            memory.Name() + " is not on the device, so its migration to the host fails";
        finding.objects = {{memory.Name()}};
        finding.calls = {migration.As("migrated by"),
                         launch ? launch->As("put there later by") : memory.created.As("made by")};
        finding.fix = launch ? "put the launch's event in the migration's wait list"
                             : "enqueue it after the launch that writes the buffer, or after a "
                               "clEnqueueMigrateMemObjects with flags 0";
      });
}

void Migrations::ReportChangedSource(const Command& sender, const Memory& root) {
  reporter_.Report(
      {Rule::kWriteSourceChanged, Severity::kError, sender.site.stack.id(),
       root.created.stack.id()},
      [&](Finding& finding) {
        finding.message = "the host changed or freed its copy of " + root.Name() +
                          " before the migration to the device was known to be complete";
        finding.objects = {{root.Name()}};
        finding.calls = {sender.As("migrated by"), root.created.As("made by")};
        finding.fix = "wait for that command's event or its queue before the memory is reused";
      });
}

void Migrations::ReportFreedCopy(const Command& command, const Memory& root) {
  reporter_.Report(
      {Rule::kUseAfterRelease, Severity::kError, command.site.stack.id(), root.created.stack.id()},
      [&](Finding& finding) {
        finding.message = "the host freed its copy of " + root.Name() + ", which " +
                          command.Name() + " needs, so the command does not run";
        finding.objects = {{root.Name()}};
        finding.calls = {command.As("used by"), root.created.As("made by")};
        finding.fix =
            "free CL_MEM_USE_HOST_PTR memory only once the buffer's commands are complete";
      });
}

// A benchmark may not care for its results. A program that fails without them has missed them.
void Migrations::ReportResult(const Access& access, const std::shared_ptr<DeviceResult>& result) {
  const Command& launch = *access.command;
  const Memory& memory = *access.memory;
  for (const auto& [severity, due] : {std::pair(Severity::kWarning, Due::kAtCleanEnd),
                                      std::pair(Severity::kError, Due::kAtFailedEnd)}) {
    result->tickets.push_back(reporter_.Report(
        {Rule::kMissingMigration, severity, launch.site.stack.id() + access.argument,
         memory.created.stack.id(), due},
        [&](Finding& finding) {
          finding.message = "the output of " + launch.Name() + " in " +
                            launch.kernel->NameArgument(access.argument) +
                            " never reaches the host's copy of " + memory.Name();
          finding.objects = {{memory.Name()}};
          finding.calls = {launch.As("written by"), memory.Root().created.As("made by")};
          finding.fix =
              "call clEnqueueMigrateMemObjects with CL_MIGRATE_MEM_OBJECT_HOST after the launch, "
              "and wait for it; if the buffer is meant as an input, check the order of the "
              "arguments";
        }));
  }
  reported_.emplace(result.get(), result);
}

}  // namespace clrig::internal::check
