// Follows the maps of a mapped region or of an SVM allocation, and guards it while none is in
// effect.

#ifndef CLRIG_FAKES_SIM_INTERNAL_MAP_WATCH_H_
#define CLRIG_FAKES_SIM_INTERNAL_MAP_WATCH_H_

#include <list>
#include <memory>
#include <optional>

#include "clrig/fakes/sim/internal/objects.h"
#include "clrig/fakes/sim/internal/observer.h"
#include "clrig/fakes/sim/internal/page_guard.h"

namespace clrig::internal::sim {

// Whether a user event holds the command back. True also if too many commands lie before it to
// tell.
bool MayWaitForUserEvent(const Event& command);

// A map is in effect from when it has run until its unmap is enqueued. If a user event holds the
// unmap back, the host may still mean to use the region, so it lasts until the unmap runs.
// Needs the driver's lock.
class MapWatch {
 public:
  struct Command {
    report::Site site{};
    const void* queue = nullptr;
  };

  struct Map {
    const void* pointer = nullptr;
    Command map{};
    Command unmap{};
    bool has_run = false;
    bool has_unmap = false;
  };

  // For `bytes` of the memory object `handle`, which `pages` stand in for. Without a guard it only
  // counts.
  MapWatch(std::weak_ptr<Observer> observer, Storage& pages, const void* handle,
           Finding::Bytes bytes, bool guarded);

  // For an SVM allocation.
  MapWatch(std::weak_ptr<Observer> observer, Storage& svm);

  // Each before its command is submitted. BeginUnmap returns null if the pointer is not mapped.
  std::shared_ptr<Map> BeginMap(const void* pointer, const Event& command, bool blocking);
  std::shared_ptr<Map> BeginUnmap(const void* pointer, const Event& command);

  void MapRan(Map& map);
  void MapFailed(const std::shared_ptr<Map>& map);
  void UnmapSubmitted(const std::shared_ptr<Map>& map, const Event& command);  // and still pending
  void UnmapRan(const std::shared_ptr<Map>& map);

  bool IsGuarded() const { return guard_.has_value(); }

  // Whether all maps have been unmapped, and all unmaps have run.
  bool IsIdle() const { return maps_.empty() && pending_unmaps_ == 0; }

 private:
  // What a finding is about.
  struct Subject {
    Finding Blame(const std::optional<Map>& map, bool is_early, Observer& to, Finding::Call culprit,
                  size_t offset) const;

    std::weak_ptr<Observer> observer;
    const void* handle;
    std::optional<Finding::Bytes> bytes;  // none for SVM
    report::Site created{};
  };

  void End(const std::shared_ptr<Map>& map);
  void Update();

  const Subject subject_;
  std::optional<PageGuard> guard_;
  std::list<std::shared_ptr<Map>> maps_;  // pending or in effect, oldest first
  std::optional<Map> last_ended_;
  size_t pending_unmaps_ = 0;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_MAP_WATCH_H_
