// The shadows and cells of a launch's global memory, and what its threads must share about them.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_GLOBAL_WATCH_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_GLOBAL_WATCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "fakes/engine/llvm/helper/run/objects.h"
#include "fakes/engine/llvm/helper/run/pages.h"
#include "fakes/engine/llvm/helper/watch/causes.h"
#include "fakes/engine/llvm/helper/watch/handovers.h"
#include "fakes/engine/llvm/helper/watch/region_shadow.h"

namespace clrig::internal::helper {

// Serves one launch at a time.
class GlobalWatch {
 public:
  // Gives the objects what they need. End must follow.
  void Begin(const LaunchRequest& request, const std::vector<View>& views, const Plan& plan,
             size_t threads, std::span<Object> objects);

  // No cell is as high as `ceiling`.
  void End(const Plan& plan, uint64_t ceiling, LaunchReply& reply);

  // After memory has been released, whose cells may be many.
  void Shrink();

  uint64_t floor() const { return floor_; }
  Causes& causes() { return causes_; }
  Chains& chains() { return chains_; }
  std::mutex& ImageMutex(const Lanes& coordinates) {
    return image_mutexes_[(coordinates[0] / 16 + coordinates[1]) % image_mutexes_.size()];
  }

 private:
  void AddShadows(const LaunchRequest& request, const std::vector<View>& views,
                  std::span<Object> objects);
  void AddCells(const LaunchRequest& request, const std::vector<View>& views, const Plan& plan,
                std::span<Object> objects);

  std::deque<RegionShadow> shadows_;  // for each region, and perhaps more
  size_t region_count_ = 0;
  Pages tables_;
  Pages latest_;
  Pages earlier_;
  uint64_t floor_ = 1;

  Causes causes_;
  Chains chains_;
  std::array<std::mutex, 61> image_mutexes_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_GLOBAL_WATCH_H_
