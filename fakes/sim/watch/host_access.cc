#include "fakes/sim/watch/host_access.h"

#include <cstring>

#include "clrig/fakes/device/device_observer.h"
#include "fakes/sim/api/launch.h"
#include "fakes/sim/objects/objects.h"
#include "fakes/sim/watch/map_watch.h"
#include "fakes/sim/watch/pending_read.h"

namespace clrig::internal::sim {
namespace {

template <class Culprit>
void BlameIfStray(std::span<const std::byte> bytes, const Culprit& culprit) {
  const auto address = reinterpret_cast<uintptr_t>(bytes.data());
  if (const auto on_touch = engine::AddressSlot::IfStray({address, address + bytes.size()}))
    (*on_touch)(culprit(), address);
}

}  // namespace

HostAccess::HostAccess(const void* pointer, const Rect& rect)
    : pass_(pointer == nullptr ? std::span<const std::byte>() : rect.Bounds(pointer)) {
  if (pointer != nullptr) PendingRead::Lift(rect.Bounds(pointer));
}

void ReportIfStray(const void* pointer, const Rect& rect) {
  if (pointer != nullptr)
    BlameIfStray(rect.Bounds(pointer), [] { return report::CallScope::Current().As("read by"); });
}

bool IsUpToDate(const void* from, const Rect& from_rect, const void* to, const Rect& to_rect) {
  for (size_t row = 0; row < from_rect.RowCount(); ++row) {
    const std::byte* const source = static_cast<const std::byte*>(from) + from_rect.RowStart(row);
    const std::byte* const copy = static_cast<const std::byte*>(to) + to_rect.RowStart(row);
    if (source != copy && std::memcmp(source, copy, from_rect.width) != 0) return false;
  }
  return true;
}

void PoisonUntilRead(Event& command, const std::shared_ptr<DeviceObserver>& observer) {
  if (!PendingRead::IsPossible() || !observer || command.Ended()) return;
  const bool is_read =
      command.type == CL_COMMAND_READ_BUFFER || command.type == CL_COMMAND_READ_IMAGE ||
      command.type == CL_COMMAND_READ_BUFFER_RECT || command.type == CL_COMMAND_SVM_MEMCPY;
  Event::Work& work = *command.work;
  if (!is_read || !work.fills_destination || work.doomed || MayWaitForUserEvent(command)) return;
  work.pending_read =
      PendingRead::Poison({work.destination, observer, work.site, command.queue->raw()});
}

CommandAccess::CommandAccess(Event& command, DeviceObserver* observer) {
  Event::Work& work = *command.work;
  work.pending_read = nullptr;
  // A C++ body or a native kernel may touch any of the program's memory.
  if (work.runs_host_code && !(work.launch && work.launch->code->is_compiled))
    PendingRead::LiftAll();
  PendingRead::Lift(work.source);
  PendingRead::Lift(work.destination);
  for (const auto& memory : work.memory) {
    if (memory->host != nullptr) PendingRead::Lift({memory->host, memory->size});
  }

  if (work.runs_host_code && !work.launch) passes_ = PageGuard::Pass::ForAll();
  const auto use = [&](std::span<const std::byte> bytes, const char* role) {
    if (bytes.empty()) return;
    passes_.emplace_back(bytes);
    if (observer == nullptr) return;
    BlameIfStray(bytes, [&] { return work.site.As(role, observer->NameOf(command.queue->raw())); });
  };
  use(work.source, "read by");
  use(work.destination, "written by");
  for (const auto& memory : work.memory) {
    if (memory->storage->watch) passes_.emplace_back(memory->storage->data());
  }
  if (!work.launch) return;
  for (const auto& storage : work.svm) passes_.emplace_back(storage->data());
}

}  // namespace clrig::internal::sim
