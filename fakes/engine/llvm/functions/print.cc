#include "clrig/fakes/engine/llvm/functions/print.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstring>
#include <optional>

#include "clrig/runtime/opencl.h"

// After opencl.h, which chooses the version.
#include <CL/cl_half.h>

namespace clrig::internal::helper {
namespace {

using Kind = PrintArgument::Kind;

// The largest width or precision.
constexpr int kWidestField = 65535;

constexpr std::string_view kFloatSpecifiers = "fFeEgGaA";

// A conversion specification.
struct Conversion {
  void AddFlag(char flag) {
    if (!HasFlag(flag)) flags += flag;
  }
  bool HasFlag(char flag) const { return flags.find(flag) != std::string::npos; }

  std::string flags{};
  int width = 0;
  int precision = -1;  // negative for none
  uint8_t lanes = 1;
  size_t lane_size = 0;  // what the length modifier says, if there is one
  char specifier = 0;
};

bool IsOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

// The low `size` bytes of a lane.
uint64_t UnsignedLane(const PrintArgument& argument, int lane, size_t size) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t bits = 0;
  std::memcpy(&bits, argument.value + lane * argument.lane_size, size);
  return bits;
}

int64_t SignedLane(const PrintArgument& argument, int lane, size_t size) {
  const size_t unused = 64 - 8 * size;
  return static_cast<int64_t>(UnsignedLane(argument, lane, size) << unused) >> unused;
}

double FloatLane(const PrintArgument& argument, int lane) {
  const uint64_t bits = UnsignedLane(argument, lane, argument.lane_size);
  if (argument.lane_size == 2) return cl_half_to_float(static_cast<cl_half>(bits));
  if (argument.lane_size == 4) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

// No more than the argument's own size is read, so a wrong length modifier does no harm.
bool Fits(const Conversion& conversion, const PrintArgument& argument) {
  // A vector of three may be passed as one of four.
  if (argument.lanes != conversion.lanes && (conversion.lanes != 3 || argument.lanes != 4)) {
    return false;
  }
  if (!std::has_single_bit(argument.lane_size) || argument.lane_size > 8) return false;
  const char specifier = conversion.specifier;
  if (IsOneOf(specifier, "csp") && conversion.lanes != 1) return false;
  switch (argument.kind) {
    case Kind::kInteger:
      return IsOneOf(specifier, "diouxXcp");
    case Kind::kFloat:
      return IsOneOf(specifier, kFloatSpecifiers) && argument.lane_size > 1;
    case Kind::kPointer:
      return IsOneOf(specifier, "diouxXp") ||
             (specifier == 's' && argument.lane_size == sizeof(char*));
    default:
      return false;
  }
}

// snprintf sees only known flags and a specifier that fits `value`, never the kernel's format.
template <typename T>
void AppendNumber(const Conversion& conversion, const char* length, T value, std::string& out) {
  const std::string format = "%" + conversion.flags + "*.*" + length + conversion.specifier;
  const size_t start = out.size();
  const auto print = [&](size_t room) {
    out.resize(start + room);
    const int size = std::snprintf(&out[start], room + 1, format.c_str(), conversion.width,
                                   conversion.precision, value);
    return static_cast<size_t>(std::max(size, 0));
  };
  constexpr size_t kUsualRoom = 32;
  const size_t size = print(kUsualRoom);
  if (size > kUsualRoom) print(size);
  out.resize(start + size);
}

void AppendText(const Conversion& conversion, std::string_view text, std::string& out) {
  const size_t padding = std::max<size_t>(conversion.width, text.size()) - text.size();
  if (!conversion.HasFlag('-')) out.append(padding, ' ');
  out += text;
  if (conversion.HasFlag('-')) out.append(padding, ' ');
}

// A scalar is cut to the size that the format gives it, as in C.
size_t IntegerSize(const Conversion& conversion, const PrintArgument& argument) {
  if (conversion.lanes > 1) return argument.lane_size;
  return std::min<size_t>(argument.lane_size,
                          conversion.lane_size != 0 ? conversion.lane_size : sizeof(cl_int));
}

void AppendLane(const Conversion& conversion, const PrintArgument& argument, int lane,
                std::string& out) {
  const size_t size = IntegerSize(conversion, argument);
  const uint64_t bits = UnsignedLane(argument, lane, argument.lane_size);
  switch (conversion.specifier) {
    case 'd':
    case 'i':
      return AppendNumber<intmax_t>(conversion, "j", SignedLane(argument, lane, size), out);
    case 'o':
    case 'u':
    case 'x':
    case 'X':
      return AppendNumber<uintmax_t>(conversion, "j", UnsignedLane(argument, lane, size), out);
    case 'c':
      return AppendText(conversion, std::string(1, static_cast<char>(bits)), out);
    case 's': {
      const char* text = bits == 0 ? "(null)" : reinterpret_cast<const char*>(bits);
      // With a precision, the string need not end.
      const size_t length =
          conversion.precision < 0 ? std::strlen(text) : strnlen(text, conversion.precision);
      return AppendText(conversion, {text, length}, out);
    }
    case 'p': {
      std::string address = "0x";
      AppendNumber<uintmax_t>({.specifier = 'x'}, "j", bits, address);
      return AppendText(conversion, address, out);
    }
    default:
      return AppendNumber(conversion, "", FloatLane(argument, lane), out);
  }
}

// Consumes a format and its arguments.
class Printer {
 public:
  Printer(std::string_view format, std::span<const PrintArgument> arguments)
      : format_(format), arguments_(arguments) {}

  bool AppendTo(std::string& out) {
    while (true) {
      const std::string_view text = format_.substr(0, format_.find('%'));
      out += text;
      format_.remove_prefix(text.size());
      if (!Take("%")) return true;
      const std::optional<Conversion> conversion = TakeConversion();
      if (!conversion) return false;
      if (conversion->specifier == '%') {
        out += '%';
        continue;
      }
      const std::optional<PrintArgument> argument = TakeArgument(*conversion);
      if (!argument) return false;
      for (uint8_t lane = 0; lane < conversion->lanes; ++lane) {
        if (lane > 0) out += ',';
        AppendLane(*conversion, *argument, lane, out);
      }
    }
  }

 private:
  bool Take(std::string_view text) {
    if (!format_.starts_with(text)) return false;
    format_.remove_prefix(text.size());
    return true;
  }

  // Returns 0 if the next character is not in `set`.
  char TakeOneOf(std::string_view set) {
    if (format_.empty() || !IsOneOf(format_.front(), set)) return 0;
    const char taken = format_.front();
    format_.remove_prefix(1);
    return taken;
  }

  // No digits make 0, and too many make a number past kWidestField.
  int TakeDigits() {
    int number = 0;
    while (const char digit = TakeOneOf("0123456789")) {
      number = std::min(number * 10 + (digit - '0'), kWidestField + 1);
    }
    return number;
  }

  // Returns nothing if none is left or the next does not fit.
  std::optional<PrintArgument> TakeArgument(const Conversion& conversion) {
    if (arguments_.empty()) return std::nullopt;
    const PrintArgument argument = arguments_.front();
    if (!Fits(conversion, argument)) return std::nullopt;
    arguments_ = arguments_.subspan(1);
    return argument;
  }

  // A width or a precision. Only one from an argument can be negative.
  std::optional<int> TakeAmount() {
    int64_t amount = 0;
    if (!Take("*")) {
      amount = TakeDigits();
    } else if (const auto argument = TakeArgument({.specifier = 'd'})) {
      amount = SignedLane(*argument, 0, argument->lane_size);
    } else {
      return std::nullopt;
    }
    if (amount < -kWidestField || amount > kWidestField) return std::nullopt;
    return static_cast<int>(amount);
  }

  // Returns the size that it stands for, or 0 if there is none.
  size_t TakeLengthModifier() {
    if (Take("hh")) return 1;
    if (Take("hl")) return 4;
    if (Take("h")) return 2;
    return Take("ll") || TakeOneOf("lztjL") != 0 ? 8 : 0;
  }

  std::optional<Conversion> TakeConversion() {
    Conversion conversion;
    while (const char flag = TakeOneOf("-+ #0")) conversion.AddFlag(flag);
    const std::optional<int> width = TakeAmount();
    const std::optional<int> precision = Take(".") ? TakeAmount() : -1;
    if (!width || !precision) return std::nullopt;
    if (*width < 0) conversion.AddFlag('-');
    conversion.width = std::max(*width, -*width);
    conversion.precision = *precision;
    if (Take("v")) {
      constexpr std::array kVectorSizes = {2, 3, 4, 8, 16};
      const int lanes = TakeDigits();
      if (std::ranges::count(kVectorSizes, lanes) == 0) return std::nullopt;
      conversion.lanes = static_cast<uint8_t>(lanes);
    }
    conversion.lane_size = TakeLengthModifier();
    conversion.specifier = TakeOneOf("diouxXfFeEgGaAcsp%");
    if (conversion.specifier == 0) return std::nullopt;
    return conversion;
  }

  std::string_view format_;
  std::span<const PrintArgument> arguments_;
};

}  // namespace

bool Print(std::string_view format, std::span<const PrintArgument> arguments, std::string& out) {
  const size_t size = out.size();
  if (Printer(format.substr(0, format.find('\0')), arguments).AppendTo(out)) return true;
  out.resize(size);
  return false;
}

}  // namespace clrig::internal::helper
