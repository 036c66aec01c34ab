// The order in which a launch runs its work-groups, and the work-items of each.

#ifndef CLRIG_FAKES_ENGINE_COMMON_ITEM_ORDER_H_
#define CLRIG_FAKES_ENGINE_COMMON_ITEM_ORDER_H_

#include <cstdint>

namespace clrig::internal::engine {

// Any other number is the seed of a shuffle.
inline constexpr uint64_t kRisingOrder = 0;
inline constexpr uint64_t kFallingOrder = 1;

// The shuffle of the launch with that number.
inline uint64_t ShuffledOrder(uint64_t seed, uint64_t launch) {
  return ((seed * 0x9E3779B97F4A7C15 + launch) * 0xBF58476D1CE4E5B9) | uint64_t{1} << 63U;
}

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_COMMON_ITEM_ORDER_H_
