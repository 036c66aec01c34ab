#include "fakes/engine/estimate/alteration.h"

#include <string_view>
#include <utility>

namespace clrig::internal::engine {

size_t ScalarSize(const KernelParameter& parameter) {
  if (parameter.kind == KernelParameter::Kind::kImage) return 1;
  constexpr std::array<std::pair<std::string_view, size_t>, 8> kSizes = {{{"char", 1},
                                                                          {"uchar", 1},
                                                                          {"short", 2},
                                                                          {"ushort", 2},
                                                                          {"half", 2},
                                                                          {"long", 8},
                                                                          {"ulong", 8},
                                                                          {"double", 8}}};
  const std::string_view name = parameter.type_name;
  for (const auto& [scalar, size] : kSizes) {
    if (name.substr(0, name.find_first_of("*0123456789")) == scalar) return size;
  }
  return 4;
}

void Alter(std::span<std::byte> memory, const SomeScalars& scalars, Alteration alteration) {
  const auto fill = [&](std::byte value, std::byte second_choice) {
    scalars.ForEach([&](size_t begin, size_t end) {
      const std::span scalar = memory.subspan(begin, end - begin);
      const bool same = std::ranges::all_of(scalar, [&](std::byte byte) { return byte == value; });
      std::ranges::fill(scalar, same ? second_choice : value);
    });
  };
  switch (alteration) {
    case Alteration::kNudge:
      return scalars.ForEach([&](size_t begin, size_t /*end*/) { memory[begin] ^= std::byte{1}; });
    case Alteration::kZero:
      return fill(std::byte{0}, std::byte{0xFF});
    case Alteration::kHighest:
      return fill(std::byte{0x7B}, std::byte{0x3B});
    case Alteration::kLowest:
      return fill(std::byte{0xEB}, std::byte{0xBB});
  }
}

}  // namespace clrig::internal::engine
