#include "clrig/fakes/model/pixel_codec.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include <CL/cl_half.h>

// Kernels call this for each pixel, so each pair of a type and an order has code of its own.

namespace clrig::internal {
namespace {

constexpr size_t kAlpha = 3;

constexpr uint32_t Bits(float value) { return std::bit_cast<uint32_t>(value); }
constexpr float Real(uint32_t bits) { return std::bit_cast<float>(bits); }

constexpr uint32_t Opaque(cl_image_format format) {
  return HasSignedIntegers(format) || HasUnsignedIntegers(format) ? 1 : Bits(1);
}

// convert_T_sat_rte(value * highest), where T goes from `lowest` to `highest`.
int32_t Quantize(float value, float lowest, float highest) {
  if (std::isnan(value)) return 0;
  // A float of this size has no fraction, so the sum is rounded, without a call to lrint.
  constexpr float kRounder = 0x1.8p23F;
  const float sum = std::min(std::max(value * highest, lowest), highest) + kRounder;
  return static_cast<int32_t>(sum - kRounder);
}

// Each kind of channel converts between what it stores and one lane of a colour.

template <typename T>
struct NormalizedChannel {
  using Stored = T;
  static constexpr float kHighest = std::numeric_limits<T>::max();

  static uint32_t Decode(T stored, size_t /*lane*/) {
    const float value = static_cast<float>(stored) / kHighest;
    return Bits(std::is_signed_v<T> ? std::max(value, -1.0F) : value);
  }
  static T Encode(uint32_t bits, size_t /*lane*/) {
    return static_cast<T>(Quantize(Real(bits), std::numeric_limits<T>::min(), kHighest));
  }
};

// CL_FLOAT too, whose bits pass unchanged.
template <typename T>
struct IntegerChannel {
  using Stored = T;
  using Wide = std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>;

  static uint32_t Decode(T stored, size_t /*lane*/) { return static_cast<uint32_t>(Wide{stored}); }
  static T Encode(uint32_t bits, size_t /*lane*/) {
    return static_cast<T>(std::clamp<Wide>(static_cast<Wide>(bits), std::numeric_limits<T>::min(),
                                           std::numeric_limits<T>::max()));
  }
};

struct HalfChannel {
  using Stored = cl_half;

  static uint32_t Decode(cl_half stored, size_t /*lane*/) { return Bits(cl_half_to_float(stored)); }
  static cl_half Encode(uint32_t bits, size_t /*lane*/) {
    return cl_half_from_float(Real(bits), CL_HALF_RTE);
  }
};

struct SrgbChannel {
  using Stored = uint8_t;
  using Alpha = NormalizedChannel<uint8_t>;

  static uint32_t Decode(uint8_t stored, size_t lane) {
    static const std::array<float, 256> kLinear = LinearValues();
    return lane == kAlpha ? Alpha::Decode(stored, lane) : Bits(kLinear[stored]);
  }
  static uint8_t Encode(uint32_t bits, size_t lane) {
    if (lane == kAlpha) return Alpha::Encode(bits, lane);
    const double c = Real(bits) > 0 ? std::min(Real(bits), 1.0F) : 0;
    const double curved = c < 0.0031308 ? 12.92 * c : 1.055 * std::pow(c, 1 / 2.4) - 0.055;
    return static_cast<uint8_t>(std::lround(curved * 255));
  }

  [[gnu::noinline]] static std::array<float, 256> LinearValues() {
    std::array<float, 256> values{};
    for (size_t i = 0; i < values.size(); ++i) {
      const double c = static_cast<double>(i) / 255;
      values[i] = static_cast<float>(c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4));
    }
    return values;
  }
};

// Each kind of pixel converts between its bytes and a colour, whose other lanes it leaves alone.

// Channels one after another, which hold the given lanes.
template <typename Channel, size_t... kLanes>
struct PlainPixel {
  using Stored = Channel::Stored;

  static void Decode(const std::byte* pixel, Rgba& color) {
    const auto next = [&] {
      Stored stored{};
      std::memcpy(&stored, std::exchange(pixel, pixel + sizeof(stored)), sizeof(stored));
      return stored;
    };
    ((color[kLanes] = Channel::Decode(next(), kLanes)), ...);
  }
  static void Encode(const Rgba& color, std::byte* pixel) {
    const std::array<Stored, sizeof...(kLanes)> stored = {
        Channel::Encode(color[kLanes], kLanes)...};
    std::memcpy(pixel, stored.data(), sizeof(stored));
  }
};

// One channel, which is written from red and read into the first `kLanes` lanes.
template <typename Channel, size_t kLanes>
struct GreyPixel : PlainPixel<Channel, 0> {
  static void Decode(const std::byte* pixel, Rgba& color) {
    PlainPixel<Channel, 0>::Decode(pixel, color);
    std::fill_n(color.begin() + 1, kLanes - 1, color[0]);
  }
};

// Bit fields of the given widths in one word. Red is the highest, and the last ends at bit 0.
template <typename Word, int... kWidths>
struct PackedPixel {
  static constexpr std::array kWidth = {kWidths...};

  static void Decode(const std::byte* pixel, Rgba& color) {
    Word word = 0;
    std::memcpy(&word, pixel, sizeof(word));
    for (size_t lane = kWidth.size(); lane-- > 0; word >>= kWidth[lane]) {
      const uint32_t highest = (1U << kWidth[lane]) - 1;
      color[lane] = Bits(static_cast<float>(word & highest) / static_cast<float>(highest));
    }
  }
  static void Encode(const Rgba& color, std::byte* pixel) {
    Word word = 0;
    for (size_t lane = 0; lane < kWidth.size(); ++lane) {
      const auto highest = static_cast<float>((1U << kWidth[lane]) - 1);
      word = static_cast<Word>(word << kWidth[lane] | Quantize(Real(color[lane]), 0, highest));
    }
    std::memcpy(pixel, &word, sizeof(word));
  }
};

template <typename Channel, typename Use>
void WithOrder(cl_channel_order order, Use use) {
  switch (order) {
    case CL_R:
    case CL_Rx:
    case CL_DEPTH:
      return use(PlainPixel<Channel, 0>{});
    case CL_A:
      return use(PlainPixel<Channel, 3>{});
    case CL_RG:
    case CL_RGx:
      return use(PlainPixel<Channel, 0, 1>{});
    case CL_RA:
      return use(PlainPixel<Channel, 0, 3>{});
    case CL_RGB:
    case CL_RGBx:
      return use(PlainPixel<Channel, 0, 1, 2>{});
    case CL_RGBA:
      return use(PlainPixel<Channel, 0, 1, 2, 3>{});
    case CL_BGRA:
      return use(PlainPixel<Channel, 2, 1, 0, 3>{});
    case CL_ARGB:
      return use(PlainPixel<Channel, 3, 0, 1, 2>{});
    case CL_ABGR:
      return use(PlainPixel<Channel, 3, 2, 1, 0>{});
    case CL_INTENSITY:
      return use(GreyPixel<Channel, 4>{});
    case CL_LUMINANCE:
      return use(GreyPixel<Channel, 3>{});
    default:
      return;
  }
}

template <typename Use>
void WithUnormInt8Order(cl_channel_order order, Use use) {
  switch (order) {
    case CL_sRGB:
    case CL_sRGBx:
      return use(PlainPixel<SrgbChannel, 0, 1, 2>{});
    case CL_sRGBA:
      return use(PlainPixel<SrgbChannel, 0, 1, 2, 3>{});
    case CL_sBGRA:
      return use(PlainPixel<SrgbChannel, 2, 1, 0, 3>{});
    default:
      return WithOrder<NormalizedChannel<uint8_t>>(order, use);
  }
}

// Calls `use` with the format's kind of pixel, if core OpenCL has one.
template <typename Use>
void WithPixel(cl_image_format format, Use use) {
  const cl_channel_order order = format.image_channel_order;
  switch (format.image_channel_data_type) {
    case CL_UNORM_INT8:
      return WithUnormInt8Order(order, use);
    case CL_UNORM_INT16:
      return WithOrder<NormalizedChannel<uint16_t>>(order, use);
    case CL_SNORM_INT8:
      return WithOrder<NormalizedChannel<int8_t>>(order, use);
    case CL_SNORM_INT16:
      return WithOrder<NormalizedChannel<int16_t>>(order, use);
    case CL_SIGNED_INT8:
      return WithOrder<IntegerChannel<int8_t>>(order, use);
    case CL_SIGNED_INT16:
      return WithOrder<IntegerChannel<int16_t>>(order, use);
    case CL_UNSIGNED_INT8:
      return WithOrder<IntegerChannel<uint8_t>>(order, use);
    case CL_UNSIGNED_INT16:
      return WithOrder<IntegerChannel<uint16_t>>(order, use);
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
      return WithOrder<IntegerChannel<uint32_t>>(order, use);
    case CL_HALF_FLOAT:
      return WithOrder<HalfChannel>(order, use);
    case CL_UNORM_SHORT_565:
      return use(PackedPixel<uint16_t, 5, 6, 5>{});
    case CL_UNORM_SHORT_555:
      return use(PackedPixel<uint16_t, 5, 5, 5>{});
    case CL_UNORM_INT_101010:
      return use(PackedPixel<uint32_t, 10, 10, 10>{});
    case CL_UNORM_INT_101010_2:
      return use(PackedPixel<uint32_t, 10, 10, 10, 2>{});
    default:
      return;
  }
}

}  // namespace

[[gnu::flatten]] Rgba DecodePixel(cl_image_format format, const std::byte* pixel) {
  Rgba color = {0, 0, 0, Opaque(format)};
  WithPixel(format, [&](auto kind) { decltype(kind)::Decode(pixel, color); });
  return color;
}

void EncodePixel(cl_image_format format, const Rgba& color, std::byte* pixel) {
  WithPixel(format, [&color, pixel](auto kind) { decltype(kind)::Encode(color, pixel); });
}

Rgba BorderColor(cl_image_format format) {
  switch (format.image_channel_order) {
    case CL_R:
    case CL_RG:
    case CL_RGB:
    case CL_sRGB:
    case CL_LUMINANCE:
    case CL_DEPTH:
      return {0, 0, 0, Opaque(format)};
    default:
      return {};
  }
}

}  // namespace clrig::internal
