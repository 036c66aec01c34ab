#include "fakes/sim/schedule/syncs.h"

#include "fakes/sim/objects/host_copy.h"
#include "fakes/sim/watch/host_access.h"
#include "fakes/sim/watch/undefined_bytes.h"

namespace clrig::internal::sim {
namespace {

void SyncToDevice(const Memory& buffer, const Rect& rect) {
  // Both copies still hold only poison.
  if (buffer.host_copy->IsBlank()) return;
  Copy(buffer.HostData(), rect, buffer.data(), rect);
  FollowCopy(buffer.HostAt(rect), buffer.At(rect));
}

void SyncToHost(const Memory& buffer, const Rect& rect) {
  if (!IsUpToDate(buffer.data(), rect, buffer.HostData(), rect))
    Copy(buffer.data(), rect, buffer.HostData(), rect);
  FollowCopy(buffer.At(rect), buffer.HostAt(rect));
}

}  // namespace

bool SyncBefore(const Event& command, DeviceObserver* observer) {
  using enum Sync::Kind;
  const Device* const device = command.queue->device.get();
  for (const auto& [kind, buffer, rect] : command.work->syncs) {
    const bool is_resident = buffer->IsResident();
    switch (kind) {
      case kArgument:
        if (!buffer->IsResidentOn(device) && (buffer->flags & CL_MEM_WRITE_ONLY) == 0)
          SyncToDevice(*buffer, rect);
        buffer->residences.insert(device);
        break;
      case kToDevice:
        SyncToDevice(*buffer, rect);
        buffer->residences.insert(device);
        break;
      case kArrival:
        buffer->residences.insert(device);
        break;
      case kToHost:
        if (!is_resident) return false;
        SyncToHost(*buffer, rect);
        if (observer != nullptr && buffer->host_copy->IsVisible())
          ReportStoredBytes(*observer, command, buffer->At(rect));
        break;
      case kRefresh:
        if (is_resident) SyncToHost(*buffer, rect);
        break;
      case kWriteThrough:
        break;
    }
  }
  return true;
}

void SyncAfter(const Event& command) {
  for (const auto& [kind, buffer, rect] : command.work->syncs) {
    if (kind == Sync::Kind::kWriteThrough && buffer->IsResident()) SyncToDevice(*buffer, rect);
  }
}

}  // namespace clrig::internal::sim
