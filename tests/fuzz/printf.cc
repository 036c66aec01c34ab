// An input is a format, a line break, and two characters for each argument: its type and its lanes.

#include <array>
#include <cstring>

#include "clrig/fakes/engine/llvm/functions/print.h"
#include "clrig/tests/fuzz/target.h"

namespace clrig::fuzz {
namespace {

using internal::helper::Print;
using internal::helper::PrintArgument;
using Kind = PrintArgument::Kind;

// Few enough that the widest fields stay quick.
constexpr size_t kMostArguments = 8;

PrintArgument ArgumentOf(unsigned char type, unsigned char lanes) {
  constexpr std::string_view kLetters = "csilhfdp";
  constexpr std::array kKinds = {Kind::kInteger, Kind::kInteger, Kind::kInteger, Kind::kInteger,
                                 Kind::kFloat,   Kind::kFloat,   Kind::kFloat,   Kind::kPointer};
  constexpr std::array<uint8_t, 8> kSizes = {1, 2, 4, 8, 2, 4, 8, 8};
  const auto count = static_cast<uint8_t>(lanes % 16 == 0 ? 16 : lanes % 16);
  const size_t known = kLetters.find(static_cast<char>(type));
  if (known != std::string_view::npos) return {nullptr, kKinds[known], kSizes[known], count};
  return {nullptr, static_cast<Kind>(type % 4), static_cast<uint8_t>(type / 4 % 17), count};
}

// In a block of the exact size, so that a sanitizer sees a read beyond it.
std::vector<std::byte> ValueOf(const PrintArgument& argument, std::string_view noise) {
  std::vector<std::byte> value(argument.lane_size * argument.lanes);
  for (size_t i = 0; i < value.size(); ++i) {
    value[i] = static_cast<std::byte>(noise[i % noise.size()]);
  }
  const char* text = "text";
  if (argument.kind == Kind::kPointer && value.size() >= sizeof(text)) {
    std::memcpy(value.data(), &text, sizeof(text));
  }
  return value;
}

}  // namespace

std::vector<std::string> Seeds() {
  return {"100%%", "%-+5d %#08.3lx %hhu %c\ni1l1i1i1", "%10.2f %G %.3a %#e\nd1f1d1h1",
          "%.2s %8s %p\np1p1p1", "%2.2v4hlf %#v16hhx %v3ld\nf4c0l3"};
}

bool Accepts(std::string_view input) {
  const std::string_view text = input.substr(0, input.find('\n'));
  const std::vector<char> block(text.begin(), text.end());
  const std::string_view format(block.data(), block.size());
  std::vector<PrintArgument> arguments;
  std::vector<std::vector<std::byte>> values;
  for (size_t i = text.size() + 1; i + 1 < input.size() && values.size() < kMostArguments; i += 2) {
    PrintArgument& argument = arguments.emplace_back(ArgumentOf(input[i], input[i + 1]));
    argument.value = values.emplace_back(ValueOf(argument, input.substr(i))).data();
  }

  std::string out = "before";
  if (!Print(format, arguments, out)) {
    Require(out == "before", "a refusal prints nothing");
    return false;
  }
  Require(out.starts_with("before"), "earlier text stays");
  arguments.push_back({nullptr, Kind::kOther, 0, 1});
  std::string again = "before";
  Require(Print(format, arguments, again) && again == out, "a spare argument changes nothing");
  return true;
}

}  // namespace clrig::fuzz
