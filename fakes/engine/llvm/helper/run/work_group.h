// Runs the work-items of one group through the kernel's phases.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_WORK_GROUP_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_WORK_GROUP_H_

#include <cstdint>
#include <span>

#include "fakes/engine/llvm/helper/run/order.h"
#include "fakes/engine/llvm/helper/watch/inspector.h"
#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

// One for each thread.
class WorkGroup {
 public:
  WorkGroup(const Scene& scene, Inspector& inspector) : scene_(scene), inspector_(inspector) {}

  // `order` is as LaunchRequest::order.
  void Begin(Row row, uint64_t order);

  // The state has the group's IDs. Returns false if it would never end.
  bool Run(uint64_t position);

 private:
  std::span<int32_t> Phases() const { return {scene_.state->next_phases, scene_.ItemsInGroup()}; }
  const Stop& StopBefore(int32_t phase) const { return scene_.plan->stops[phase - 1]; }
  int32_t RunRows(int32_t phase);
  int32_t RunItems();
  int32_t EarliestStep(std::span<const int32_t> phases, uint32_t least_rank) const;
  void Resume(uint64_t first, uint64_t end);
  bool RunSteps(uint64_t first, uint64_t end);
  void MakeStep(uint64_t first, uint64_t end, int32_t phase);
  void RunAlike(uint64_t first, uint64_t end, int32_t phase);
  bool RunDiverged();

  const Scene& scene_;
  Inspector& inspector_;
  Row row_ = nullptr;
  uint64_t order_kind_ = kRisingOrder;
  bool has_ranks_ = false;
  bool has_overtaken_ = false;
  uint64_t width_ = 1;  // so many run in step, or make a sub-group
  Order order_;         // of those bundles
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_WORK_GROUP_H_
