#include "clrig/fakes/compare/tolerance.h"

#include <array>
#include <charconv>

namespace clrig::internal {
namespace {

std::string ShortestText(double value) {
  std::array<char, 32> text{};
  return {
      text.data(),
      std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::general).ptr};
}

}  // namespace

std::string DescribeBounds(const Tolerance& tolerance) {
  std::string text;
  const auto add = [&](const std::string& number, const char* unit) {
    if (!text.empty()) text += " and ";
    text += number + unit;
  };
  if (tolerance.abs != 0) add(ShortestText(tolerance.abs), " absolute");
  if (tolerance.rel != 0) add(ShortestText(tolerance.rel), " relative");
  if (tolerance.ulps != 0)
    add(std::to_string(tolerance.ulps), tolerance.ulps == 1 ? " ULP" : " ULPs");
  return text;
}

}  // namespace clrig::internal
