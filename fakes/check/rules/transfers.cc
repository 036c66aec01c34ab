#include "fakes/check/rules/transfers.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

struct WatchedBytes {
  Rect rect;
  uint64_t checksum;
  RangeIndex<Command*>::Place place;
  bool is_destination;
};

struct PendingTransfer {
  std::optional<WatchedBytes> watched;
  std::optional<Ticket> unwaited_read;
};

const WatchedBytes* WatchedOf(const Command& command) {
  const auto* const transfer = command.slots.Find<PendingTransfer>();
  return transfer != nullptr && transfer->watched ? &*transfer->watched : nullptr;
}

// A map writes the region that it returns, and the host's own code anything.
Range UnsettledBy(const Command& command) {
  if (command.kind == Command::Kind::kHostCode) return {0, SIZE_MAX};
  if (!command.mapping || command.mapping->host.width == 0) return {};
  return {command.mapping->host.offset, command.mapping->host.End()};
}

}  // namespace

void Transfers::Issued(Command& command) {
  if (command.kind == Command::Kind::kHostCode) StopWatching({0, SIZE_MAX});
  if (command.kind == Command::Kind::kHostCode || command.kind == Command::Kind::kMap) {
    has_mapped_ |= command.kind == Command::Kind::kMap;
    unsettling_.insert(&command);
  }
  for (const Access& access : command.accesses) {
    if (access.memory) continue;
    if (access.writes) StopWatching(access.range);
    if (command.blocking) continue;
    const bool is_shared = std::ranges::any_of(command.accesses, [this](const Access& other) {
      return !other.memory && host_pointers_.Backs(other.range);
    });
    if (access.writes) {
      WatchRead(command, access, is_shared);
    } else if (!is_shared) {
      Watch(command, access);
    }
  }
}

void Transfers::WatchRead(Command& command, const Access& destination, bool is_shared) {
  command.slots.Get<PendingTransfer>().unwaited_read = reporter_.Report(
      {Rule::kReadNotWaited, Severity::kWarning, command.site.stack.id(), 0, Due::kAtEnd},
      [&](Finding& finding) {
        finding.message =
            "the program ended without waiting for this read, so its destination may not hold the "
            "result";
        finding.calls = {command.As("read by")};
        finding.fix =
            "make the read blocking, or wait for its event or its queue before the result is used";
      });
  // With ASan, the simulator poisons the destination itself.
  if (!simulated_ || is_shared || HasAddressSanitizer()) return;
  // An allocator keeps its own notes at the start of a block that is freed.
  constexpr size_t kWatchedSize = 64;
  Access start = destination;
  start.rect = Rect::Run(destination.rect.offset, std::min(destination.rect.width, kWatchedSize));
  Watch(command, start);
}

void Transfers::Watch(Command& command, const Access& source) {
  const auto unsettles = [&](const Command* other) {
    return UnsettledBy(*other).Overlaps(source.range);
  };
  if (WatchedOf(command) != nullptr || std::ranges::any_of(unsettling_, unsettles) ||
      doubted_.Overlaps(source.range) ||
      host_.FindPending(source.range, /*only_writes=*/true) != nullptr)
    return;
  const auto checksum = has_mapped_ ? ChecksumOf(source.rect) : ChecksumOfReadable(source.rect);
  if (!checksum) return;
  command.is_followed = true;
  command.slots.Get<PendingTransfer>().watched = {
      source.rect, *checksum, sources_.Insert(source.range, &command), source.writes};
}

bool Transfers::Needs(const Command& command) const {
  const auto* const transfer = command.slots.Find<PendingTransfer>();
  return transfer != nullptr && (transfer->watched || transfer->unwaited_read);
}

void Transfers::Completed(Command& command, bool certain) {
  if (!certain && !command.cancelled) Doubt(command);
  unsettling_.erase(&command);
  auto* const transfer = command.slots.Find<PendingTransfer>();
  if (transfer == nullptr) return;
  if (transfer->unwaited_read)
    reporter_.Add(*std::exchange(transfer->unwaited_read, std::nullopt), -1);
  if (certain) Verify(command, /*only_polled=*/false);
  // After the poll of a later command, a change is no more than a warning.
  if (!certain || command.state == Command::State::kDone) Forget(command);
}

void Transfers::Doubt(const Command& command) {
  const auto add = [this](Range range) {
    doubted_ = {doubted_.size() == 0 ? range.begin : std::min(doubted_.begin, range.begin),
                std::max(doubted_.end, range.end)};
  };
  if (unsettling_.contains(&command) && UnsettledBy(command).size() > 0) add(UnsettledBy(command));
  for (const Access& access : command.accesses) {
    if (!access.memory && access.writes && !command.blocking) add(access.range);
  }
}

void Transfers::Polled(Command& command) { Forget(command); }

void Transfers::Done(Command& command) {
  Verify(command, /*only_polled=*/true);
  Forget(command);
  command.slots.Drop<PendingTransfer>();
}

void Transfers::StopWatching(Range addresses) {
  std::vector<Command*> commands;
  sources_.ForEach(addresses, [&commands](Command* command) {
    commands.push_back(command);
    return true;
  });
  for (Command* command : commands) {
    Verify(*command, command->IsKnownComplete());
    Forget(*command);
  }
}

bool Transfers::WillRun(Command& command, bool awaited) {
  const WatchedBytes* const watched = WatchedOf(command);
  if (watched == nullptr) return true;
  const Rect& rect = watched->rect;
  const bool is_there = !ReadableBytes({rect.offset, rect.End()}).empty();
  if (watched->is_destination) {
    const bool is_untouched = is_there && ChecksumOfReadable(rect) == watched->checksum;
    if (!is_untouched) ReportDestination(command);
    Forget(command);
    return is_untouched;
  }
  // A host that is blocked cannot change it any more, and one that has let go may never wait.
  if (is_there && !awaited && command.queue->references > 0) return true;
  if (!is_there || ChecksumOfReadable(rect) != watched->checksum)
    Report(command, /*freed=*/!is_there, /*only_polled=*/false);
  Forget(command);
  return is_there;
}

void Transfers::Verify(Command& command, bool only_polled) {
  const WatchedBytes* const watched = WatchedOf(command);
  if (watched == nullptr || watched->is_destination || command.cancelled) return;
  const std::optional<uint64_t> checksum = ChecksumOf(watched->rect);
  if (checksum == watched->checksum) return;
  Report(command, /*freed=*/!checksum, only_polled);
  Forget(command);
}

void Transfers::Forget(Command& command) {
  auto* const transfer = command.slots.Find<PendingTransfer>();
  if (transfer != nullptr && transfer->watched)
    sources_.Erase(std::exchange(transfer->watched, std::nullopt)->place);
}

void Transfers::ReportDestination(const Command& command) {
  reporter_.Report(
      {Rule::kReadNotWaited, Severity::kError, command.site.stack.id()}, [&](Finding& finding) {
        finding.message =
            "the destination of a non-blocking read was changed or freed before the read had run";
        finding.calls = {command.As("read by")};
        finding.fix = "wait for the read's event or its queue before the memory is reused";
      });
}

void Transfers::Report(const Command& command, bool freed, bool only_polled) {
  const Key key{only_polled ? Rule::kOrderedByPoll : Rule::kWriteSourceChanged,
                only_polled ? Severity::kWarning : Severity::kError, command.site.stack.id()};
  reporter_.Report(key, [&](Finding& finding) {
    finding.message = std::string("the source of a non-blocking write was ") +
                      (freed ? "freed" : "changed or freed") +
                      (only_polled ? " after a mere poll of another command"
                                   : " before the write was known to be complete");
    for (const Access& access : command.accesses) {
      if (!access.memory) continue;
      const size_t start = access.memory->offset;
      finding.objects.push_back({access.memory->Name(), Finding::Bytes{access.range.begin - start,
                                                                       access.range.end - start}});
    }
    finding.calls = {command.As("written by")};
    if (const Site now = report::CallScope::Current(); now.serial != 0)
      finding.calls.push_back(now.As("noticed in"));
    finding.fix =
        only_polled ? "call clWaitForEvents after the poll, since clGetEventInfo is no "
                      "synchronization point"
                    : "make the write blocking, or wait for its event before the memory is reused";
  });
}

}  // namespace clrig::internal::check
