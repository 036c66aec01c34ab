#ifndef CLRIG_TOOLS_GOLDEN_DATA_ARRAY_H_
#define CLRIG_TOOLS_GOLDEN_DATA_ARRAY_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "clrig/tools/golden/data/element_type.h"
#include "clrig/tools/golden/data/number.h"
#include "clrig/tools/golden/data/size_limits.h"

namespace clrig::internal::golden {

// Elements laid out as a device sees them. A value is one scalar: a float3 element has three values
// and a slot of padding. The memory is page-aligned, and stays in place when the array is moved.
class Array {
 public:
  // All zeros.
  Array(ElementType type, size_t count);

  Array Clone() const;

  ElementType type() const { return type_; }
  size_t count() const { return count_; }
  size_t value_count() const { return count_ * type_.width; }

  std::span<std::byte> bytes() { return {memory_.get(), count_ * type_.size()}; }
  std::span<const std::byte> bytes() const { return {memory_.get(), count_ * type_.size()}; }

  // Where value `index` lies in bytes().
  size_t OffsetOf(size_t index) const {
    return (type_.width == 3 ? index + (index / 3) : index) * SizeOf(type_.scalar);
  }

  Number Get(size_t index) const { return LoadNumber(type_.scalar, &bytes()[OffsetOf(index)]); }

  // Throws CaseError if the value does not fit.
  void Set(size_t index, Number value) {
    StoreNumber(value, type_.scalar, &bytes()[OffsetOf(index)]);
  }

 private:
  struct Free {
    void operator()(std::byte* memory) const;
  };

  ElementType type_;
  size_t count_;
  std::unique_ptr<std::byte, Free> memory_;
};

// Makes the arrays of one case, and throws CaseError before they pass the limit together.
class ArrayBudget {
 public:
  explicit ArrayBudget(uint64_t limit = kMaxArrayBytes) : limit_(limit) {}

  Array Allocate(ElementType type, uint64_t count);

  // An array for `value_count` values that came in rows of `row_length`, 0 if not in rows. Throws
  // CaseError unless they make whole elements.
  Array AllocateForValues(ElementType type, uint64_t value_count, uint64_t row_length);

 private:
  uint64_t limit_;
  uint64_t used_ = 0;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_ARRAY_H_
