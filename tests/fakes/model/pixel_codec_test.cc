#include "clrig/fakes/model/pixel_codec.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "clrig/runtime/internal/pixel_format.h"

namespace clrig::internal {
namespace {

using Floats = std::array<float, 4>;
using Ints = std::array<int32_t, 4>;

// These take and give a pixel of up to eight bytes as a number, whose low end comes first.
template <typename Color = Floats>
Color Decoded(cl_channel_order order, cl_channel_type type, uint64_t pixel) {
  return std::bit_cast<Color>(DecodePixel({order, type}, reinterpret_cast<std::byte*>(&pixel)));
}

template <typename Color = Floats>
uint64_t Encoded(cl_channel_order order, cl_channel_type type, const Color& color) {
  uint64_t pixel = 0;
  EncodePixel({order, type}, std::bit_cast<Rgba>(color), reinterpret_cast<std::byte*>(&pixel));
  return pixel;
}

TEST(PixelCodec, MapsChannelsAsTheirOrderSays) {
  struct Order {
    cl_channel_order order;
    Ints read;         // from the bytes 5, 6, 7, 8
    uint32_t written;  // from the colour 1, 2, 3, 4
    int border_alpha;
  };
  const std::vector<Order> orders = {
      {CL_R, {5, 0, 0, 1}, 0x01, 1},          {CL_Rx, {5, 0, 0, 1}, 0x01, 0},
      {CL_A, {0, 0, 0, 5}, 0x04, 0},          {CL_RG, {5, 6, 0, 1}, 0x0201, 1},
      {CL_RGx, {5, 6, 0, 1}, 0x0201, 0},      {CL_RA, {5, 0, 0, 6}, 0x0401, 0},
      {CL_RGB, {5, 6, 7, 1}, 0x030201, 1},    {CL_RGBx, {5, 6, 7, 1}, 0x030201, 0},
      {CL_RGBA, {5, 6, 7, 8}, 0x04030201, 0}, {CL_BGRA, {7, 6, 5, 8}, 0x04010203, 0},
      {CL_ARGB, {6, 7, 8, 5}, 0x03020104, 0}, {CL_ABGR, {8, 7, 6, 5}, 0x01020304, 0},
      {CL_INTENSITY, {5, 5, 5, 5}, 0x01, 0},  {CL_LUMINANCE, {5, 5, 5, 1}, 0x01, 1}};
  for (const auto& [order, read, written, border_alpha] : orders) {
    SCOPED_TRACE(order);
    EXPECT_EQ(Decoded<Ints>(order, CL_UNSIGNED_INT8, 0x08070605), read);
    EXPECT_EQ(Encoded(order, CL_UNSIGNED_INT8, Ints{1, 2, 3, 4}), written);
    EXPECT_EQ(std::bit_cast<Ints>(BorderColor({order, CL_SIGNED_INT8})),
              (Ints{0, 0, 0, border_alpha}));
    EXPECT_EQ(std::bit_cast<Floats>(BorderColor({order, CL_FLOAT}))[3], border_alpha);
  }
}

TEST(PixelCodec, KeepsADepthInRed) {
  EXPECT_EQ(Decoded(CL_DEPTH, CL_UNORM_INT16, 0xFFFF)[0], 1);
  EXPECT_EQ(Encoded(CL_DEPTH, CL_FLOAT, {0.5F, 1, 1, 1}), 0x3F000000);
  EXPECT_EQ(BorderColor({CL_DEPTH, CL_FLOAT})[0], 0);
}

TEST(PixelCodec, ReadsNormalizedChannels) {
  EXPECT_EQ(Decoded(CL_RGBA, CL_UNORM_INT8, 0xFF330100), (Floats{0, 1 / 255.F, 0.2F, 1}));
  EXPECT_EQ(Decoded(CL_RGBA, CL_SNORM_INT8, 0x7F008180), (Floats{-1, -1, 0, 1}));
  EXPECT_EQ(Decoded(CL_RG, CL_UNORM_INT16, 0xFFFF3333), (Floats{0.2F, 1, 0, 1}));
  EXPECT_EQ(Decoded(CL_RGBA, CL_SNORM_INT16, 0x7FFF000180018000), (Floats{-1, -1, 1 / 32767.F, 1}));
}

TEST(PixelCodec, RoundsNormalizedChannelsToEvenAndSaturates) {
  EXPECT_EQ(Encoded(CL_RGBA, CL_UNORM_INT8, {0.5F, -1, INFINITY, NAN}), 0x00FF0080);
  EXPECT_EQ(Encoded(CL_RG, CL_UNORM_INT8, {2.5F / 255, 3.5F / 255}), 0x0402);
  EXPECT_EQ(Encoded(CL_RGBA, CL_SNORM_INT8, {-1, -2, 2, NAN}), 0x007F8081);
  EXPECT_EQ(Encoded(CL_RG, CL_UNORM_INT16, {0.25F, 2}), 0xFFFF4000);
  EXPECT_EQ(Encoded(CL_RG, CL_SNORM_INT16, {-0.5F, -INFINITY}), 0x8000C000);
}

TEST(PixelCodec, ExtendsAndSaturatesIntegers) {
  EXPECT_EQ(Decoded<Ints>(CL_RG, CL_SIGNED_INT8, 0x7F80), (Ints{-128, 127, 0, 1}));
  EXPECT_EQ(Decoded<Ints>(CL_R, CL_SIGNED_INT16, 0xFFFE)[0], -2);
  EXPECT_EQ(Decoded<Ints>(CL_R, CL_UNSIGNED_INT16, 0xFFFE)[0], 65534);
  EXPECT_EQ(Encoded(CL_RGBA, CL_SIGNED_INT8, Ints{-200, 200, -3, 3}), 0x03FD7F80);
  EXPECT_EQ(Encoded(CL_RG, CL_SIGNED_INT16, Ints{-70000, 70000}), 0x7FFF8000);
  EXPECT_EQ(Encoded(CL_RG, CL_UNSIGNED_INT8, Ints{256, -1}), 0xFFFF);
  EXPECT_EQ(Encoded(CL_RG, CL_UNSIGNED_INT16, Ints{70000, 300}), 0x012CFFFF);
  EXPECT_EQ(Encoded(CL_R, CL_SIGNED_INT32, Ints{-2}), 0xFFFFFFFE);
}

TEST(PixelCodec, ConvertsHalves) {
  EXPECT_EQ(Decoded(CL_RGBA, CL_HALF_FLOAT, 0x7C007BFF0001BA00),
            (Floats{-0.75F, 0x1p-24F, 65504, INFINITY}));
  EXPECT_EQ(Encoded(CL_RGBA, CL_HALF_FLOAT, {0x1.002p0F, 0x1.006p0F, 0x1p-24F, 65520}),
            0x7C0000013C023C00);
  EXPECT_TRUE(std::isnan(Decoded(CL_R, CL_HALF_FLOAT, Encoded(CL_R, CL_HALF_FLOAT, {NAN}))[0]));
}

TEST(PixelCodec, PacksRedIntoTheHighestBits) {
  struct Packing {
    cl_channel_order order;
    cl_channel_type type;
    uint32_t pixel;
    Floats color;
  };
  const std::vector<Packing> packings = {
      {CL_RGB, CL_UNORM_SHORT_565, 31 << 11 | 2 << 5 | 1, {1, 2 / 63.F, 1 / 31.F, 1}},
      {CL_RGBx, CL_UNORM_SHORT_555, 31 << 10 | 2 << 5 | 1, {1, 2 / 31.F, 1 / 31.F, 1}},
      {CL_RGB, CL_UNORM_INT_101010, 1023 << 20 | 2 << 10 | 1, {1, 2 / 1023.F, 1 / 1023.F, 1}},
      {CL_RGBA, CL_UNORM_INT_101010_2, 1023U << 22 | 2 << 12 | 1, {1, 2 / 1023.F, 0, 1 / 3.F}}};
  for (const auto& [order, type, pixel, color] : packings) {
    EXPECT_EQ(Decoded(order, type, pixel), color);
    EXPECT_EQ(Encoded(order, type, color), pixel);
  }
  EXPECT_EQ(Decoded(CL_RGB, CL_UNORM_SHORT_555, 0x8000), (Floats{0, 0, 0, 1}));
  EXPECT_EQ(Encoded(CL_RGB, CL_UNORM_SHORT_565, {-1, 2, NAN}), 63 << 5);
}

TEST(PixelCodec, CurvesSrgbButNotItsAlpha) {
  const Floats color = Decoded(CL_sRGBA, CL_UNORM_INT8, 0x33FF800A);
  EXPECT_FLOAT_EQ(color[0], 10 / 255.F / 12.92F);
  EXPECT_FLOAT_EQ(color[1], 0.2158605F);
  EXPECT_EQ(color[2], 1);
  EXPECT_EQ(color[3], 0.2F);
  EXPECT_EQ(Encoded(CL_sBGRA, CL_UNORM_INT8, {0.5F, 0.002F, 2, 0.5F}), 0x80BC07FF);
  EXPECT_EQ(Encoded(CL_sRGBx, CL_UNORM_INT8, {NAN, -1, 1, 1}), 0xFF0000);
  for (uint32_t value = 0; value < 256; ++value) {
    ASSERT_EQ(Encoded(CL_sRGB, CL_UNORM_INT8, Decoded(CL_sRGB, CL_UNORM_INT8, value)), value);
  }
}

std::vector<cl_image_format> AllFormats() {
  std::vector<cl_image_format> formats;
  for (cl_channel_order order = CL_R; order <= CL_ABGR; ++order) {
    for (cl_channel_type type = CL_SNORM_INT8; type <= CL_UNORM_INT_101010_2; ++type) {
      const bool is_srgb = order >= CL_sRGB && order <= CL_sBGRA;
      if (PixelSize({order, type}) > 0 && (!is_srgb || type == CL_UNORM_INT8)) {
        formats.push_back({order, type});
      }
    }
  }
  return formats;
}

TEST(PixelCodec, ReadsBackWhatItReadAndWroteWithinThePixel) {
  std::mt19937 random(1);
  for (const cl_image_format& format : AllFormats()) {
    SCOPED_TRACE(testing::Message() << std::hex << format.image_channel_order << " "
                                    << format.image_channel_data_type);
    for (int round = 0; round < 100; ++round) {
      std::vector<std::byte> pixel(PixelSize(format));
      std::ranges::generate(pixel, [&] { return static_cast<std::byte>(random()); });
      const Rgba color = DecodePixel(format, pixel.data());
      constexpr std::byte kGuard{0xA5};
      std::vector<std::byte> copy(pixel.size() + 1, kGuard);
      EncodePixel(format, color, copy.data());
      ASSERT_EQ(DecodePixel(format, copy.data()), color);
      ASSERT_EQ(copy.back(), kGuard);
    }
  }
}

}  // namespace
}  // namespace clrig::internal
