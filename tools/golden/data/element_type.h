// OpenCL C's scalar and vector types.

#ifndef CLRIG_TOOLS_GOLDEN_DATA_ELEMENT_TYPE_H_
#define CLRIG_TOOLS_GOLDEN_DATA_ELEMENT_TYPE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "clrig/tools/golden/data/half.h"

namespace clrig::internal::golden {

enum class Scalar : uint8_t {
  kChar,
  kUchar,
  kShort,
  kUshort,
  kInt,
  kUint,
  kLong,
  kUlong,
  kHalf,
  kFloat,
  kDouble
};

inline constexpr std::array kScalars = {
    Scalar::kChar, Scalar::kUchar, Scalar::kShort, Scalar::kUshort, Scalar::kInt,   Scalar::kUint,
    Scalar::kLong, Scalar::kUlong, Scalar::kHalf,  Scalar::kFloat,  Scalar::kDouble};
inline constexpr std::array<size_t, 6> kWidths = {1, 2, 3, 4, 8, 16};

// Returns visitor(T{}), where T is the C++ type of `scalar`.
template <typename Visitor>
decltype(auto) Visit(Scalar scalar, const Visitor& visitor) {
  switch (scalar) {
    case Scalar::kChar:
      return visitor(int8_t{});
    case Scalar::kUchar:
      return visitor(uint8_t{});
    case Scalar::kShort:
      return visitor(int16_t{});
    case Scalar::kUshort:
      return visitor(uint16_t{});
    case Scalar::kInt:
      return visitor(int32_t{});
    case Scalar::kUint:
      return visitor(uint32_t{});
    case Scalar::kLong:
      return visitor(int64_t{});
    case Scalar::kUlong:
      return visitor(uint64_t{});
    case Scalar::kHalf:
      return visitor(Half{});
    case Scalar::kFloat:
      return visitor(float{});
    case Scalar::kDouble:
      break;
  }
  return visitor(double{});
}

std::string NameOf(Scalar scalar);

inline size_t SizeOf(Scalar scalar) {
  return Visit(scalar, [](auto zero) { return sizeof zero; });
}

inline bool IsFloating(Scalar scalar) {
  return scalar == Scalar::kHalf || scalar == Scalar::kFloat || scalar == Scalar::kDouble;
}

struct ElementType {
  Scalar scalar = Scalar::kInt;
  size_t width = 1;

  // A vector of three takes the room of four.
  size_t slots() const { return width == 3 ? 4 : width; }
  size_t size() const { return slots() * SizeOf(scalar); }
  std::string name() const;

  bool operator==(const ElementType&) const = default;
};

// The type that OpenCL C calls `name`, such as "float4" or "unsigned int".
std::optional<ElementType> FindElementType(std::string_view name);

// The same, but throws CaseError with advice if there is none.
ElementType ParseElementType(std::string_view name);

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_DATA_ELEMENT_TYPE_H_
