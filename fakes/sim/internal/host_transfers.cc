#include "clrig/fakes/sim/internal/host_transfers.h"

#include <algorithm>
#include <utility>

#include "clrig/fakes/sim/internal/host_access.h"

namespace clrig::internal::sim {
namespace {

using Kind = Amendment::Kind;
using Parcels = std::map<uint64_t, HostTransfers::Parcel>;

// Past these limits a transfer keeps the default moment, so time stays linear and memory flat.
constexpr size_t kMostUnknown = size_t{1} << 16;

bool HasRoom(const Parcels& parcels, const Rect& rect) {
  constexpr size_t kMostParcels = 256;
  constexpr size_t kMostBytes = size_t{1} << 30;
  if (parcels.size() >= kMostParcels) return false;
  size_t bytes = rect.ByteCount();
  for (const auto& [command, parcel] : parcels) bytes += parcel.bytes.size();
  return rect.ByteCount() > 0 && bytes <= kMostBytes;
}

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
             std::ranges::any_of(command.work->memory,
                                 [](const auto& memory) { return memory->host != nullptr; });
  }
}

bool HostTransfers::Parcel::Overlaps(const void* other, const Rect& other_rect) const {
  return Overlap(rect.Shifted(reinterpret_cast<uintptr_t>(host)),
                 other_rect.Shifted(reinterpret_cast<uintptr_t>(other)));
}

HostTransfers::HostTransfers(const Schedule& schedule)
    : schedule_(schedule),
      holds_results_(
          std::ranges::count(AmendmentsOf(schedule), Kind::kLateReads, &Amendment::kind) > 0),
      takes_sources_(
          std::ranges::count(AmendmentsOf(schedule), Kind::kEarlyWrites, &Amendment::kind) > 0) {}

void HostTransfers::Submitted(const std::shared_ptr<Event>& command, const Events& wait_list) {
  if (takes_sources_ &&
      (command->type == CL_COMMAND_MAP_BUFFER || command->type == CL_COMMAND_MAP_IMAGE)) {
    maps_.push_back(command);
  }
  if (!holds_results_) return;
  if (unknown_.size() >= kMostUnknown) RevealAll();
  QueueOrder& queue = queues_[command->queue->raw()];
  std::vector<uint64_t> earlier =
      command->work->covers_queue ? std::exchange(queue.frontier, {}) : std::vector{queue.barrier};
  for (const auto& event : wait_list) earlier.push_back(event->sequence);
  unknown_.emplace(command->sequence, std::move(earlier));
  queue.frontier.push_back(command->sequence);
  if (command->type == CL_COMMAND_BARRIER) queue.barrier = command->sequence;
}

void HostTransfers::WillRun(const Event& command) {
  if ((results_.empty() && sources_.empty()) || !command.work->action) return;
  if (!SharesHostMemory(command)) return;
  RevealEarlier(command.sequence);
  std::erase_if(sources_, [&](const auto& source) { return source.first > command.sequence; });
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
  Parcels due;
  while (!commands.empty()) {
    const auto node = unknown_.extract(commands.back());
    commands.pop_back();
    if (!node) continue;
    commands.insert(commands.end(), node.mapped().begin(), node.mapped().end());
    due.insert(results_.extract(node.key()));
  }
  // The oldest first, since two reads may have one destination.
  for (const auto& [command, parcel] : due)
    WriteHost(parcel.bytes.data(), parcel.rect.PackedAt(0), parcel.host, parcel.rect);
}

void HostTransfers::RevealEarlier(uint64_t command) {
  if (const auto found = unknown_.find(command); found != unknown_.end())
    Reveal(std::exchange(found->second, {}));
}

void HostTransfers::TakeSource(uint64_t command, const void* from, const Rect& rect) {
  if (!Says(schedule_, Kind::kEarlyWrites, command) || !HasRoom(sources_, rect)) return;
  // The source may be the region of a map that has not run.
  while (!maps_.empty()) {
    if (const auto map = maps_.back().lock(); map && !map->Ended()) return;
    maps_.pop_back();
  }
  sources_.emplace(
      command, Parcel{static_cast<std::byte*>(const_cast<void*>(from)), rect, Pack(from, rect)});
}

void HostTransfers::Send(uint64_t command, const void* from, const Rect& from_rect, void* to,
                         const Rect& to_rect) {
  if (std::ranges::any_of(
          results_, [&](const auto& held) { return held.second.Overlaps(from, from_rect); })) {
    RevealEarlier(command);
  }
  if (const auto source = sources_.extract(command)) {
    Copy(source.mapped().bytes.data(), from_rect.PackedAt(0), to, to_rect);
  } else {
    Copy(from, from_rect, to, to_rect);
  }
}

void HostTransfers::Deliver(uint64_t command, const void* from, const Rect& from_rect, void* to,
                            const Rect& to_rect) {
  if (unknown_.contains(command) && Says(schedule_, Kind::kLateReads, command) &&
      HasRoom(results_, to_rect)) {
    results_.emplace(command, Parcel{static_cast<std::byte*>(to), to_rect, Pack(from, from_rect)});
    return;
  }
  if (std::ranges::any_of(results_,
                          [&](const auto& held) { return held.second.Overlaps(to, to_rect); })) {
    RevealEarlier(command);
  }
  WriteHost(from, from_rect, to, to_rect);
}

void HostTransfers::WriteHost(const void* from, const Rect& from_rect, void* to,
                              const Rect& to_rect) {
  std::erase_if(sources_, [&](const auto& source) { return source.second.Overlaps(to, to_rect); });
  const HostAccess access(to, to_rect);
  Copy(from, from_rect, to, to_rect);
}

}  // namespace clrig::internal::sim
