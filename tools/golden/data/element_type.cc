#include "clrig/tools/golden/data/element_type.h"

#include <vector>

#include <fmt/core.h>

#include "clrig/tools/golden/data/case_error.h"
#include "clrig/tools/golden/data/suggest.h"

namespace clrig::internal::golden {
namespace {

std::string NumPyName(Scalar scalar) {
  const char* kind = NameOf(scalar).starts_with('u') ? "uint" : "int";
  return fmt::format("{}{}", IsFloating(scalar) ? "float" : kind, 8 * SizeOf(scalar));
}

}  // namespace

std::string NameOf(Scalar scalar) {
  constexpr std::array<const char*, kScalars.size()> kNames = {"char", "uchar", "short", "ushort",
                                                               "int",  "uint",  "long",  "ulong",
                                                               "half", "float", "double"};
  return kNames.at(static_cast<size_t>(scalar));
}

std::string ElementType::name() const {
  return width == 1 ? NameOf(scalar) : NameOf(scalar) + std::to_string(width);
}

std::optional<ElementType> FindElementType(std::string_view name) {
  constexpr std::string_view kUnsigned = "unsigned ";
  std::string short_name(name);
  if (name.starts_with(kUnsigned)) short_name.replace(0, kUnsigned.size(), "u");
  for (const Scalar scalar : kScalars) {
    for (const size_t width : kWidths) {
      const ElementType type{.scalar = scalar, .width = width};
      if (type.name() == short_name) return type;
    }
  }
  return std::nullopt;
}

ElementType ParseElementType(std::string_view name) {
  if (const std::optional<ElementType> type = FindElementType(name)) return *type;
  std::vector<std::string> names;
  for (const Scalar scalar : kScalars) {
    // NumPy's names cannot be accepted: "int8" and "float16" are vectors here.
    if (name == NumPyName(scalar)) {
      throw CaseError(fmt::format(R"("{}" is NumPy's name; write "{}")", name, NameOf(scalar)));
    }
    names.push_back(NameOf(scalar));
  }
  throw CaseError(fmt::format(R"("{}" is not a scalar type or a vector of 2, 3, 4, 8 or 16; {})",
                              name, Suggest(name, names)));
}

}  // namespace clrig::internal::golden
