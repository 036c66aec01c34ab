// The order of a launch's work-groups, or of a group's work-items.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_ORDER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_ORDER_H_

#include <cstdint>
#include <numeric>

#include "clrig/fakes/engine/llvm/helper/protocol.h"

namespace clrig::internal::helper {

// Goes round the numbers below a count in equal steps, so it needs no memory.
class Order {
 public:
  Order() = default;

  // `kind` is as LaunchRequest::order.
  Order(uint64_t kind, uint64_t count) : count_(count) {
    if (kind == kRisingOrder || count < 2) return;
    first_ = step_ = count - 1;
    if (kind == kFallingOrder) return;
    const uint64_t mixed = kind * 0x9E3779B97F4A7C15;
    first_ = (mixed >> 32) % count;
    for (step_ = (mixed >> 8) % count; std::gcd(step_, count) != 1;) ++step_;
  }

  uint64_t count() const { return count_; }
  bool is_rising() const { return first_ == 0 && step_ == 1; }

  uint64_t operator[](uint64_t position) const {
    __extension__ using Wide = unsigned __int128;
    return is_rising() ? position
                       : static_cast<uint64_t>((Wide{position} * step_ + first_) % count_);
  }

 private:
  uint64_t count_ = 0;
  uint64_t first_ = 0;
  uint64_t step_ = 1;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_ORDER_H_
