#include "clrig/tools/golden/output/array_writer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "clrig/tools/golden/data/case_error.h"

namespace clrig::internal::golden {
namespace {

std::string DtypeOf(Scalar scalar) {
  const char order = std::endian::native == std::endian::little ? '<' : '>';
  return (SizeOf(scalar) == 1 ? '|' : order) + TypeCode(scalar);
}

// Version 1.0, padded as NumPy does it so that the values are aligned.
std::string NpyPreamble(Scalar scalar, const NpyShape& shape) {
  constexpr size_t kFixedBytes = 10;
  constexpr size_t kAlignment = 64;
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", DtypeOf(scalar),
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  header.append(kAlignment - 1 - ((kFixedBytes + header.size()) % kAlignment), ' ') += '\n';
  return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(header.size() & 0xFFU) +
         static_cast<char>(header.size() >> 8U) + header;
}

}  // namespace

NpyShape ShapeToWrite(const Disagreement& disagreement) {
  constexpr size_t kMostAxes = 64;  // NumPy's own limit
  const Array& actual = *disagreement.actual;
  const std::optional<NpyHeader> old = FindNpyHeader(disagreement.expected_path);
  if (old && old->value_count == actual.value_count() && old->shape.size() <= kMostAxes) {
    return old->shape;
  }
  NpyShape shape(disagreement.shape.begin(), disagreement.shape.end());
  if (shape.empty()) shape.push_back(actual.count());
  if (actual.type().width > 1) shape.push_back(actual.type().width);
  return shape;
}

bool HoldsExactly(Scalar scalar, const Array& array) {
  if (scalar == array.type().scalar) return true;
  std::array<std::byte, sizeof(double)> stored{};
  try {
    for (size_t i = 0; i < array.value_count(); ++i) {
      const Number value = array.Get(i);
      StoreNumber(value, scalar, stored.data());
      const Number kept = LoadNumber(scalar, stored.data());
      if (std::isnan(value)) continue;
      if (kept != value || std::signbit(kept) != std::signbit(value)) return false;
    }
  } catch (const CaseError&) {
    return false;
  }
  return true;
}

void WriteValues(const Array& array, Scalar scalar, DraftFile& file) {
  const bool same_scalar = scalar == array.type().scalar;
  if (same_scalar && array.type().width == array.type().slots()) {
    file.Write(array.bytes());
    return;
  }
  constexpr size_t kValuesPerWrite = 65536;
  const size_t size = SizeOf(scalar);
  std::vector<std::byte> chunk;
  for (size_t first = 0; first < array.value_count(); first += kValuesPerWrite) {
    const size_t count = std::min(kValuesPerWrite, array.value_count() - first);
    chunk.resize(count * size);
    for (size_t i = 0; i < count; ++i) {
      if (same_scalar) {  // Keeps every bit of a NaN.
        std::memcpy(&chunk[i * size], &array.bytes()[array.OffsetOf(first + i)], size);
      } else {
        StoreNumber(array.Get(first + i), scalar, &chunk[i * size]);
      }
    }
    file.Write(chunk);
  }
}

void WriteNpy(const Array& array, Scalar scalar, const NpyShape& shape, DraftFile& file) {
  file.Write(NpyPreamble(scalar, shape));
  WriteValues(array, scalar, file);
}

}  // namespace clrig::internal::golden
