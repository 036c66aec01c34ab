#include "clrig/tools/golden/data/npy.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/files.h"
#include "clrig/tools/golden/data/npy_header.h"

namespace clrig::internal::golden {
namespace {

constexpr size_t kValuesPerRead = 8192;

// The row-major index of the value that is stored at `position` in column-major order.
size_t RowMajorIndex(size_t position, const std::vector<uint64_t>& shape) {
  size_t index = 0;
  for (const uint64_t extent : shape) {
    index = (index * extent) + (position % extent);
    position /= extent;
  }
  return index;
}

void StoreValue(Scalar scalar, std::span<const std::byte> value, size_t index, Array& array) {
  if (scalar == array.type().scalar) {  // Keeps every bit of a NaN.
    std::memcpy(&array.bytes()[array.OffsetOf(index)], value.data(), value.size());
    return;
  }
  try {
    array.Set(index, LoadNumber(scalar, value.data()));
  } catch (const CaseError& error) {
    throw CaseError(fmt::format("at index {}, {}", index, error.what()));
  }
}

void ReadAndConvert(std::istream& stream, const NpyHeader& header, Array& array) {
  std::vector<uint64_t> shape = header.shape;
  std::erase(shape, 1);  // However many of these there are, they do not change the order.
  const size_t size = SizeOf(header.scalar);
  std::vector<std::byte> chunk;
  for (size_t first = 0; first < header.value_count; first += kValuesPerRead) {
    const size_t count = std::min<size_t>(kValuesPerRead, header.value_count - first);
    chunk.resize(count * size);
    ReadExactly(stream, chunk);
    for (size_t i = 0; i < count; ++i) {
      const std::span value = std::span(chunk).subspan(i * size, size);
      if (header.byte_swapped) std::ranges::reverse(value);
      const size_t index = header.fortran_order ? RowMajorIndex(first + i, shape) : first + i;
      StoreValue(header.scalar, value, index, array);
    }
  }
}

}  // namespace

Array ReadNpy(std::istream& stream, uint64_t file_size, ElementType type, ArrayBudget& budget) {
  const NpyHeader header = ReadNpyHeader(stream, file_size);
  const uint64_t row_length = header.shape.size() > 1 ? header.shape.back() : 0;
  Array array = budget.AllocateForValues(type, header.value_count, row_length);
  const bool same_layout = header.scalar == type.scalar && type.width == type.slots() &&
                           !header.byte_swapped && !header.fortran_order;
  if (same_layout) {
    ReadExactly(stream, array.bytes());
  } else {
    ReadAndConvert(stream, header, array);
  }
  return array;
}

}  // namespace clrig::internal::golden
