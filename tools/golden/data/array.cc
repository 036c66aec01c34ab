#include "clrig/tools/golden/data/array.h"

#include <cstring>
#include <new>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"

namespace clrig::internal::golden {
namespace {

// Drivers may use host memory in place, and wide vectors crash on memory that is not aligned.
constexpr std::align_val_t kAlignment{4096};

}  // namespace

Array::Array(ElementType type, size_t count)
    : type_(type),
      count_(count),
      memory_(static_cast<std::byte*>(::operator new(count* type.size(), kAlignment))) {
  std::memset(memory_.get(), 0, bytes().size());
}

Array Array::Clone() const {
  Array copy(type_, count_);
  std::memcpy(copy.memory_.get(), memory_.get(), bytes().size());
  return copy;
}

void Array::Free::operator()(std::byte* memory) const { ::operator delete(memory, kAlignment); }

Array ArrayBudget::Allocate(ElementType type, uint64_t count) {
  if (count == 0) throw CaseError("there are no values");
  if (count > (limit_ - used_) / type.size()) {
    throw CaseError(
        fmt::format("{} elements of {} take the case past its limit of {} MiB of arrays", count,
                    type.name(), limit_ / kMebibyte));
  }
  used_ += count * type.size();
  try {
    return {type, count};
  } catch (const std::bad_alloc&) {
    throw CaseError(fmt::format("{} elements of {} do not fit in memory", count, type.name()));
  }
}

Array ArrayBudget::AllocateForValues(ElementType type, uint64_t value_count, uint64_t row_length) {
  if (type.width == 3 && row_length == 4) {
    throw CaseError(
        fmt::format("the rows have 4 values, but {} has 3; leave out the padding, or use {}4",
                    type.name(), NameOf(type.scalar)));
  }
  if (type.width == 4 && row_length == 3) {
    throw CaseError(fmt::format("the rows have 3 values, but {} has 4; add a fourth, or use {}3",
                                type.name(), NameOf(type.scalar)));
  }
  if (value_count % type.width != 0) {
    throw CaseError(fmt::format("{} values do not make whole elements: {} is a vector of {} {}s",
                                value_count, type.name(), type.width, NameOf(type.scalar)));
  }
  return Allocate(type, value_count / type.width);
}

}  // namespace clrig::internal::golden
