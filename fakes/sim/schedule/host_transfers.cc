#include "fakes/sim/schedule/host_transfers.h"

#include <algorithm>
#include <utility>

#include "clrig/fakes/report/rules.h"
#include "fakes/sim/objects/host_copy.h"
#include "fakes/sim/watch/host_access.h"

namespace clrig::internal::sim {
namespace {

using Kind = Amendment::Kind;

std::vector<std::byte> Pack(const void* from, const Rect& rect) {
  std::vector<std::byte> bytes(rect.ByteCount());
  const HostAccess access(from, rect);
  Copy(from, rect, bytes.data(), rect.PackedAt(0));
  return bytes;
}

}  // namespace

bool SharesHostMemory(const Event& command) {
  switch (command.type) {
    case CL_COMMAND_MAP_BUFFER:
    case CL_COMMAND_MAP_IMAGE:
    case CL_COMMAND_UNMAP_MEM_OBJECT:
    case CL_COMMAND_NATIVE_KERNEL:
    case CL_COMMAND_SVM_FREE:
    case CL_COMMAND_SVM_MEMCPY:
    case CL_COMMAND_SVM_MEMFILL:
      return true;
    default:
      // A kernel may follow a pointer into any SVM allocation.
      return !command.context->svm.empty() || !command.work->svm.empty() ||
             std::ranges::any_of(command.work->memory, [](const auto& memory) {
               return memory->host != nullptr || memory->copies == Copies::kCoherent ||
                      (memory->host_copy && memory->host_copy->IsVisible());
             });
  }
}

HostTransfers::HostTransfers(const Schedule& schedule, const Journal& journal)
    : schedule_(schedule),
      journal_(journal),
      holds_results_(
          std::ranges::count(AmendmentsOf(schedule), Kind::kLateReads, &Amendment::kind) > 0),
      takes_sources_(
          std::ranges::count(AmendmentsOf(schedule), Kind::kEarlyWrites, &Amendment::kind) > 0) {}

// The same host memory may be sent again and again, so nothing else bounds the copies.
bool HostTransfers::HasRoom(const HeldBytes& held_bytes, const Rect& rect,
                            const report::Site& site) {
  constexpr size_t kMostBytes = size_t{1} << 30;
  if (held_bytes.empty() || held_bytes.bytes() + rect.ByteCount() <= kMostBytes)
    return rect.ByteCount() > 0;
  if (!journal_.observer || std::exchange(was_full_, true)) return false;
  Finding finding = report::NewFinding(
      report::Rule::kNotChecked, Severity::kWarning,
      "some transfers are not tried at another moment, since more than 1 GiB of them is in flight");
  finding.calls = {site.As("enqueued by")};
  finding.fix = "wait for earlier transfers now and then, or explore with less data";
  journal_.observer->Found(std::move(finding));
  return false;
}

void HostTransfers::Submitted(const std::shared_ptr<Event>& command, const Events& wait_list) {
  if (takes_sources_ &&
      (command->type == CL_COMMAND_MAP_BUFFER || command->type == CL_COMMAND_MAP_IMAGE)) {
    maps_.push_back(command);
  }
  if (!holds_results_) return;
  QueueOrder& queue = queues_[command->queue->raw()];
  std::vector<uint64_t> earlier =
      command->work->covers_queue ? std::exchange(queue.frontier, {}) : std::vector{queue.barrier};
  for (const auto& event : wait_list) earlier.push_back(event->sequence);
  unknown_.emplace(command->sequence, std::move(earlier));
  queue.frontier.push_back(command->sequence);
  if (command->type == CL_COMMAND_BARRIER) queue.barrier = command->sequence;
}

void HostTransfers::WillRun(const Event& command) {
  running_ = command.work->site;
  if ((results_.empty() && sources_.empty()) || !command.work->action) return;
  if (!SharesHostMemory(command)) return;
  RevealEarlier(command.sequence);
  sources_.DropAfter(command.sequence);
}

void HostTransfers::Reveal(const Queue& queue) {
  if (auto node = queues_.extract(queue.raw())) Reveal(std::move(node.mapped().frontier));
}

void HostTransfers::RevealAll() {
  std::vector<uint64_t> commands;
  commands.reserve(unknown_.size());
  for (const auto& [command, earlier] : unknown_) commands.push_back(command);
  Reveal(std::move(commands));
  queues_.clear();
}

void HostTransfers::Reveal(std::vector<uint64_t> commands) {
  std::map<uint64_t, HeldTransfer> due;
  while (!commands.empty()) {
    const auto node = unknown_.extract(commands.back());
    commands.pop_back();
    if (!node) continue;
    commands.insert(commands.end(), node.mapped().begin(), node.mapped().end());
    if (std::optional<HeldTransfer> result = results_.Take(node.key()))
      due.emplace(node.key(), std::move(*result));
  }
  // The oldest first, since two reads may have one destination.
  for (const auto& [command, held_transfer] : due)
    WriteHost(held_transfer.bytes.data(), held_transfer.rect.PackedAt(0), held_transfer.host,
              held_transfer.rect);
}

void HostTransfers::RevealEarlier(uint64_t command) {
  if (const auto found = unknown_.find(command); found != unknown_.end())
    Reveal(std::exchange(found->second, {}));
}

void HostTransfers::TakeSource(uint64_t command, const void* from, const Rect& rect) {
  if (!Says(schedule_, Kind::kEarlyWrites, command)) return;
  // The source may be the region of a map that has not run.
  while (!maps_.empty()) {
    if (const auto map = maps_.back().lock(); map && !map->Ended()) return;
    maps_.pop_back();
  }
  if (!HasRoom(sources_, rect, report::CallScope::Current())) return;
  sources_.Add(command, HeldTransfer{static_cast<std::byte*>(const_cast<void*>(from)), rect,
                                     Pack(from, rect)});
}

void HostTransfers::Send(uint64_t command, const void* from, const Rect& from_rect, void* to,
                         const Rect& to_rect) {
  if (results_.AnyOn(from, from_rect)) RevealEarlier(command);
  if (const auto source = sources_.Take(command)) {
    Copy(source->bytes.data(), from_rect.PackedAt(0), to, to_rect);
  } else {
    Copy(from, from_rect, to, to_rect);
  }
}

void HostTransfers::Deliver(uint64_t command, const void* from, const Rect& from_rect, void* to,
                            const Rect& to_rect) {
  if (unknown_.contains(command) && Says(schedule_, Kind::kLateReads, command) &&
      HasRoom(results_, to_rect, running_)) {
    results_.Add(command,
                 HeldTransfer{static_cast<std::byte*>(to), to_rect, Pack(from, from_rect)});
    return;
  }
  if (results_.AnyOn(to, to_rect)) RevealEarlier(command);
  WriteHost(from, from_rect, to, to_rect);
}

void HostTransfers::WriteHost(const void* from, const Rect& from_rect, void* to,
                              const Rect& to_rect) {
  sources_.DropOn(to, to_rect);
  const HostAccess access(to, to_rect);
  Copy(from, from_rect, to, to_rect);
}

}  // namespace clrig::internal::sim
