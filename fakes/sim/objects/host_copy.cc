#include "fakes/sim/objects/host_copy.h"

#include <utility>

#include "fakes/sim/objects/objects.h"
#include "fakes/sim/watch/map_watch.h"
#include "fakes/sim/watch/undefined_bytes.h"

namespace clrig::internal::sim {

std::byte* HostCopy::data() {
  if (root_.host != nullptr) return root_.host;
  if (storage_ == nullptr) {
    if (!observer_.expired()) slot_ = engine::AddressSlot::ForRegion(root_.size, poison_);
    // At the start of a page either way, as hosts expect of a mapped pointer.
    storage_ =
        slot_ ? std::make_unique<engine::Storage>(poison_, root_.size, slot_->pages().data())
              : std::make_unique<engine::Storage>(poison_, root_.size, engine::Storage::Paged{});
    FollowNewHostCopy(root_, *storage_);
  }
  return storage_->data();
}

bool HostCopy::IsVisible() const { return root_.host != nullptr || was_mapped_; }

void HostCopy::Expose(const Event& map) {
  std::byte* const bytes = data();
  if (std::exchange(was_mapped_, true) || storage_ == nullptr) return;
  storage_->StopFollowing();
  if (observer_.expired()) return;
  // One map of all of it that never ends leaves the watch only overruns and late uses to name.
  auto watch = std::make_unique<MapWatch>(observer_, *storage_, std::move(slot_), root_.raw(),
                                          Finding::Bytes{0, root_.size});
  watch->MapRan(*watch->BeginMap({bytes, root_.size}, map, /*blocking=*/true));
  storage_->watch = std::move(watch);
}

}  // namespace clrig::internal::sim
