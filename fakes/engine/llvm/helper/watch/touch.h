// What the checks of one thread are told.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_TOUCH_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_TOUCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "fakes/engine/llvm/helper/machine.h"
#include "fakes/engine/llvm/helper/run/objects.h"

namespace clrig::internal::helper {

// Where the kernel is. Of its work-item's IDs, the state may lack the first.
struct Place {
  uint32_t site;
  uint64_t x;
};

// An access, with its offset from the start of its object.
struct Touch {
  uintptr_t address() const { return reinterpret_cast<uintptr_t>(memory); }

  Access access;
  uint64_t object;
  uint64_t offset;
  uint64_t size;
  Place place;
  std::byte* memory = nullptr;
};

// The launch. It all lasts until that has ended.
struct Scene {
  const Site& SiteOf(const Touch& touch) const { return plan->sites[touch.place.site]; }
  uint64_t IndexOf(Place place) const { return state->row_start + place.x; }
  uint64_t SubGroupOf(uint64_t index) const { return index >> state->sub_group_shift; }
  uint64_t SubGroupSize() const { return uint64_t{1} << state->sub_group_shift; }
  uint64_t ItemsInGroup() const {
    return state->local_size[0] * state->local_size[1] * state->local_size[2];
  }

  // Null for an argument.
  const Variable* VariableOf(uint64_t object) const {
    return object < Bounds::kFirstVariable || object == Bounds::kNoObject
               ? nullptr
               : &plan->variables[object - Bounds::kFirstVariable];
  }

  const LaunchRequest* request = nullptr;
  const Plan* plan = nullptr;
  std::span<const Object> objects;
  State* state = nullptr;
  bool sees_all = false;       // the code was made with Checks::kAll
  bool is_concurrent = false;  // other threads run it too
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_TOUCH_H_
