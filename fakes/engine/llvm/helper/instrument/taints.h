// Which bits of a value are undefined, computed beside it from those of its operands.
//
// The rules are exact for the operations that move, mask and compare bits. Sums and products keep
// each undefined bit in its place, and add those in which the least and the greatest result differ.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_TAINTS_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_TAINTS_H_

#include <string_view>
#include <unordered_map>
#include <vector>

#include "fakes/engine/llvm/helper/compile/ir.h"

namespace clrig::internal::helper {

// Both are null for a value that is always defined.
struct Taint {
  explicit operator bool() const { return shadow != nullptr; }

  Value shadow = nullptr;
  Value tag = nullptr;  // an i32, which means nothing while the shadow is zero
};

// Its functions add instructions at the builder's place.
class Taints {
 public:
  explicit Taints(const Ir& ir) : ir_(ir) {}

  Taint Of(Value value) const;
  Taint OrZero(Value value) const;  // never null
  void Set(Value value, Taint taint);

  // For an instruction whose result follows from its operands alone.
  Taint Derive(Value instruction);

  // Of a result of that type, each lane of which depends on the same lane of all these.
  Taint Merge(const std::vector<Taint>& taints, Type type) const;

  // Integers of the same shape. An aggregate has one bit.
  Type ShadowType(Type type) const;
  Value Any(Value shadow) const;
  Taint WithoutFourthLane(Taint taint) const;

 private:
  // An integer's shadow, and its value with all undefined bits at either extreme.
  struct Range {
    Value shadow;
    Value least;
    Value greatest;
  };

  Value Spread(Value shadow, Type shadow_type) const;
  Value FirstTag(const std::vector<Taint>& taints) const;
  Value ShadowOfBits(Value instruction) const;
  Range RangeOf(Value value, bool is_signed = false) const;
  Value ShadowOfSum(const Range& left, const Range& right) const;
  Range ProductOf(Value instruction) const;
  Value ShadowOfQuotient(Value instruction) const;
  Value ShadowOfLaneFunction(Value call, std::string_view name) const;
  Value ShadowOfComparison(Value instruction) const;
  Value ShadowOfShuffle(Value instruction) const;
  Value ShadowOfCall(Value call) const;
  Value ShadowOf(Value instruction) const;
  Value ShadowFunction(Opcode opcode, Type type, bool is_inlined);
  Value Operand(Value instruction, unsigned index) const;

  const Ir& ir_;
  std::unordered_map<Value, Taint> known_;
  size_t tests_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_INSTRUMENT_TAINTS_H_
