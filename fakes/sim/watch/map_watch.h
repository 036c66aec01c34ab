// Follows the maps of a mapped region or of an SVM allocation, and guards the bytes that none in
// effect covers.

#ifndef CLRIG_FAKES_SIM_WATCH_MAP_WATCH_H_
#define CLRIG_FAKES_SIM_WATCH_MAP_WATCH_H_

#include <atomic>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/device/device_observer.h"
#include "fakes/sim/objects/objects.h"
#include "fakes/sim/watch/page_guard.h"

namespace clrig::internal::sim {

// Whether a user event holds the command back. It remembers the answer in the commands.
bool MayWaitForUserEvent(const Event& command);

// A map is in effect from when it has run until its unmap is enqueued. If a user event holds the
// unmap back, the host may still mean to use the region, so it lasts until the unmap runs.
// Needs the driver's lock.
class MapWatch final : public engine::Storage::Watch {
 public:
  struct Command {
    report::Site site{};
    const void* queue = nullptr;
  };

  struct Map {
    PageGuard::Addresses addresses{};
    Command map{};
    Command unmap{};
    bool has_run = false;
    bool has_unmap = false;
  };

  // Null if the storage has none.
  static MapWatch* Of(const engine::Storage& storage) {
    return static_cast<MapWatch*>(storage.watch.get());
  }

  // For `bytes` of the memory object `handle`, which `region` stands in for. Without a slot around
  // that, it only counts.
  MapWatch(std::weak_ptr<DeviceObserver> observer, engine::Storage& region,
           std::unique_ptr<engine::AddressSlot> slot, const void* handle, Finding::Bytes bytes);

  // For an SVM allocation.
  MapWatch(std::weak_ptr<DeviceObserver> observer, engine::Storage& svm);

  MapWatch(const MapWatch&) = delete;
  MapWatch& operator=(const MapWatch&) = delete;
  ~MapWatch() override;

  // Each before its command is submitted. BeginUnmap returns null if the pointer is not mapped.
  std::shared_ptr<Map> BeginMap(std::span<const std::byte> bytes, const Event& command,
                                bool blocking);
  std::shared_ptr<Map> BeginUnmap(const void* pointer, const Event& command);

  void MapRan(Map& map);
  void MapFailed(const std::shared_ptr<Map>& map);
  void UnmapSubmitted(const std::shared_ptr<Map>& map, const Event& command);  // and still pending
  void UnmapRan(const std::shared_ptr<Map>& map);

  void Freed(const report::Site& site);  // SVM, which commands and buffers may still keep

  bool IsGuarded() const { return guard_.has_value(); }

  // Whether the host has touched SVM outside its maps, or could have without being seen.
  bool WasBypassed() const { return subject_.bypassed && *subject_.bypassed; }

  // Whether all maps have been unmapped, and all unmaps have run.
  bool IsIdle() const { return maps_.empty() && pending_unmaps_ == 0; }

 private:
  // All that a finding needs, since it may come long after the watch has gone.
  struct Subject {
    void operator()(Finding::Call culprit, uintptr_t address) const;

    void NoteBypassed() const;
    Finding Blame(DeviceObserver& to, uintptr_t address, const std::string& user) const;
    Finding BlameOverrun(DeviceObserver& to, const Map* map, uintptr_t address,
                         const std::string& user = "the host") const;
    Finding::Object ObjectAt(DeviceObserver& to, uintptr_t address) const;

    std::weak_ptr<DeviceObserver> observer;
    const void* handle;
    PageGuard::Addresses addresses;
    std::optional<Finding::Bytes> bytes{};          // none for SVM
    report::Site created{};                         // SVM's
    std::shared_ptr<std::atomic<bool>> bypassed{};  // likewise
    report::Site freed{};
    bool is_gone = false;
    std::vector<Map> maps{};  // pending or in effect
    std::optional<Map> last_ended{};
  };

  Subject Snapshot() const;
  void CheckStores(const Map& map) const;
  void End(const std::shared_ptr<Map>& map);
  void Update();

  Subject subject_;
  const std::unique_ptr<engine::AddressSlot> slot_;
  std::optional<PageGuard> guard_;
  std::list<std::shared_ptr<Map>> maps_;  // pending or in effect, oldest first
  size_t pending_unmaps_ = 0;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_MAP_WATCH_H_
