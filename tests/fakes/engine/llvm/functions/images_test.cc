#include "clrig/fakes/engine/llvm/functions/images.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

namespace clrig::internal::helper {
namespace {

using Color = ImageFunction::Color;
using Misuse = ImageAccess::Misuse;
using Floats = std::array<float, 4>;
using Ints = std::array<int32_t, 4>;
using Pixel = std::array<int64_t, 3>;
using Offsets = std::vector<size_t>;

constexpr std::array kModes = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                               CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};

constexpr SamplerState Nearest(cl_addressing_mode mode, bool normalized = false) {
  return {normalized, mode, CL_FILTER_NEAREST};
}

constexpr SamplerState Linear(cl_addressing_mode mode, bool normalized = false) {
  return {normalized, mode, CL_FILTER_LINEAR};
}

struct Geometry {
  cl_mem_object_type type;
  std::array<size_t, 3> extent;
  size_t axes;  // without an array's index
};

constexpr Geometry kLine = {CL_MEM_OBJECT_IMAGE1D, {4, 1, 1}, 1};
constexpr Geometry kBuffer = {CL_MEM_OBJECT_IMAGE1D_BUFFER, {5, 1, 1}, 1};
constexpr Geometry kLines = {CL_MEM_OBJECT_IMAGE1D_ARRAY, {4, 3, 1}, 1};
constexpr Geometry kPlane = {CL_MEM_OBJECT_IMAGE2D, {4, 3, 1}, 2};
constexpr Geometry kPlanes = {CL_MEM_OBJECT_IMAGE2D_ARRAY, {3, 1, 4}, 2};
constexpr Geometry kVolume = {CL_MEM_OBJECT_IMAGE3D, {4, 3, 2}, 3};
constexpr std::array kGeometries = {kLine, kBuffer, kLines, kPlane, kPlanes, kVolume};

struct Outcome {
  Outcome(const ImageAccess& access, const Lanes& lanes)
      : misuse(access.misuse),
        pixel(access.pixel),
        offsets(access.offsets.begin(), access.offsets.begin() + access.count),
        color(std::bit_cast<Floats>(lanes)) {}

  Misuse misuse;
  Pixel pixel;
  Offsets offsets;
  Floats color;
};

// One float a pixel, with padded rows and slices. Pixel (x, y, z) holds 1 + x + 10 y + 100 z.
struct Picture {
  explicit Picture(const Geometry& geometry, cl_channel_type channel = CL_FLOAT) {
    const auto [width, height, depth] = geometry.extent;
    values.resize(width + 10 * (height - 1) + 100 * (depth - 1));
    std::iota(values.begin(), values.end(), 1.0F);
    image = {{{CL_R, channel}, 4, geometry.extent, 40, 400},
             geometry.type,
             reinterpret_cast<std::byte*>(values.data())};
    function.image_type = geometry.type;
  }

  template <typename T>
  Outcome ReadAt(std::optional<SamplerState> sampler, const std::array<T, 4>& at) const {
    const ImageFunction call = {function.image_type, function.color, std::is_same_v<T, float>};
    Lanes color = {9, 9, 9, 9};
    const ImageAccess access =
        ReadImage(image, call, sampler ? &*sampler : nullptr, std::bit_cast<Lanes>(at), color);
    return {access, color};
  }

  Outcome Read(const SamplerState& sampler, const Floats& at) const { return ReadAt(sampler, at); }

  float Red(const SamplerState& sampler, const Floats& at) const {
    const Outcome read = Read(sampler, at);
    EXPECT_EQ(read.misuse, Misuse::kNone);
    return read.color[0];
  }

  Outcome Write(const Ints& at, float red) const {
    return {WriteImage(image, function, std::bit_cast<Lanes>(at), {std::bit_cast<uint32_t>(red)}),
            {}};
  }

  std::vector<float> values;
  Image image;
  ImageFunction function;
};

TEST(ReadImage, TakesTheNearestPixelInEachMode) {
  const Picture line(kLine);
  EXPECT_EQ(line.Read(Nearest(CL_ADDRESS_NONE), {2.99F}).color, (Floats{3, 0, 0, 1}));
  EXPECT_EQ(line.Red(Nearest(CL_ADDRESS_NONE, true), {0.5F}), 3);
  EXPECT_EQ(line.Red(Nearest(CL_ADDRESS_CLAMP_TO_EDGE), {-0.5F}), 1);
  EXPECT_EQ(line.Red(Nearest(CL_ADDRESS_CLAMP_TO_EDGE), {1e30F}), 4);
  EXPECT_EQ(line.Red(Nearest(CL_ADDRESS_CLAMP), {-0.5F}), 0);
  EXPECT_EQ(line.Red(Nearest(CL_ADDRESS_REPEAT, true), {-0.125F}), 4);
  EXPECT_EQ(line.Red(Nearest(CL_ADDRESS_REPEAT, true), {-1e-10F}), 1);  // s - floor(s) rounds to 1
  EXPECT_EQ(line.Red(Nearest(CL_ADDRESS_MIRRORED_REPEAT, true), {1}), 4);
  EXPECT_EQ(line.Red(Nearest(CL_ADDRESS_MIRRORED_REPEAT, true), {1.375F}), 3);
}

TEST(ReadImage, FindsTheBorderWithoutTouchingAPixel) {
  Picture plane(kPlane);
  const Outcome read = plane.ReadAt(Nearest(CL_ADDRESS_CLAMP), Ints{4, 0});
  EXPECT_EQ(read.misuse, Misuse::kNone);
  EXPECT_EQ(read.color, (Floats{0, 0, 0, 1}));
  EXPECT_EQ(read.offsets, Offsets{});
  plane.image.layout.format.image_channel_order = CL_A;
  EXPECT_EQ(plane.Read(Linear(CL_ADDRESS_CLAMP), {0, 0.5F}).color, (Floats{0, 0, 0, 0.5F}));
}

TEST(ReadImage, FiltersAndListsOnlyThePixelsThatHaveWeight) {
  const Picture volume(kVolume);
  const SamplerState sampler = Linear(CL_ADDRESS_CLAMP_TO_EDGE);
  EXPECT_EQ(volume.Red(sampler, {1.75F, 1, 1}), 57.25F);
  EXPECT_EQ(volume.Read(sampler, {1.75F, 1, 1}).offsets,
            (Offsets{4, 8, 44, 48, 404, 408, 444, 448}));
  EXPECT_EQ(volume.Read(sampler, {1.5F, 1.5F, 1.5F}).offsets, Offsets{444});
  EXPECT_EQ(volume.Read(sampler, {0, 0, 0}).offsets, Offsets{0});
  EXPECT_EQ(Picture(kLine).Red(Linear(CL_ADDRESS_REPEAT, true), {0}), 2.5F);
}

TEST(ReadImage, RoundsAndClampsAnArraysIndexOnlyWithASampler) {
  const Picture lines(kLines);
  EXPECT_EQ(lines.Red(Nearest(CL_ADDRESS_NONE), {0, 0.5F}), 1);
  EXPECT_EQ(lines.Red(Nearest(CL_ADDRESS_NONE), {0, 1.5F}), 21);
  EXPECT_EQ(lines.Red(Linear(CL_ADDRESS_REPEAT, true), {0.25F, 7}), 21.5F);
  EXPECT_EQ(lines.ReadAt(Nearest(CL_ADDRESS_CLAMP), Ints{1, -1}).color[0], 2);
  EXPECT_EQ(lines.ReadAt(std::nullopt, Ints{1, 3}).misuse, Misuse::kOutside);
}

TEST(ReadImage, IgnoresTheLanesThatAnImageDoesNotHave) {
  EXPECT_EQ(Picture(kVolume).ReadAt(std::nullopt, Ints{3, 2, 1, 99}).color[0], 124);
  EXPECT_EQ(Picture(kPlanes).Red(Linear(CL_ADDRESS_NONE), {0.5F, 0.5F, 1, NAN}), 101);
}

TEST(ReadImage, ReportsACoordinateOutsideWhenNothingAddressesIt) {
  const Picture plane(kPlane);
  for (const Outcome& read : {plane.ReadAt(std::nullopt, Ints{-1, 2}),
                              plane.ReadAt(Nearest(CL_ADDRESS_NONE), Ints{-1, 2}),
                              plane.Read(Nearest(CL_ADDRESS_NONE), {-0.25F, 2}),
                              plane.Read(Linear(CL_ADDRESS_NONE), {-0.25F, 2})}) {
    EXPECT_EQ(read.misuse, Misuse::kOutside);
    EXPECT_EQ(read.pixel, (Pixel{-1, 2, 0}));
  }
  EXPECT_EQ(plane.Read(Nearest(CL_ADDRESS_NONE), {NAN, 0}).misuse, Misuse::kOutside);
}

TEST(ReadImage, AllowsAFilterAtTheEdgeWithoutAddressing) {
  const Picture line(kLine);
  EXPECT_EQ(line.Red(Linear(CL_ADDRESS_NONE), {3.5F}), 4);
  // The coordinate is inside, and the specification gives the other pixel the border's colour.
  EXPECT_EQ(line.Red(Linear(CL_ADDRESS_NONE), {3.75F}), 3);
  EXPECT_EQ(line.Red(Linear(CL_ADDRESS_NONE, true), {0}), 0.5F);
  EXPECT_EQ(line.Red(Linear(CL_ADDRESS_NONE, true), {1}), 2);
}

TEST(ReadImage, ReportsASamplerThatDoesNotFit) {
  const Picture line(kLine);
  for (const SamplerState& sampler :
       {Linear(CL_ADDRESS_CLAMP), Nearest(CL_ADDRESS_CLAMP, true), Nearest(CL_ADDRESS_REPEAT)}) {
    const Outcome read = line.ReadAt(sampler, Ints{2});
    EXPECT_EQ(read.misuse, Misuse::kIntegerCoordinates);
    EXPECT_EQ(read.color[0], 3);
  }
  for (const cl_addressing_mode mode : {CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT}) {
    EXPECT_EQ(line.Read(Nearest(mode), {1}).misuse, Misuse::kUnnormalizedRepeat);
  }
  Picture integers(kLine, CL_SIGNED_INT32);
  integers.function.color = Color::kInt;
  EXPECT_EQ(integers.Read(Nearest(CL_ADDRESS_REPEAT, true), {1}).misuse, Misuse::kNone);
  const Outcome read = integers.Read(Linear(CL_ADDRESS_CLAMP), {1});
  EXPECT_EQ(read.misuse, Misuse::kFilteredIntegers);
  EXPECT_EQ(read.offsets, Offsets{4});
}

TEST(ImageFunctions, ReportAnImageThatDoesNotFit) {
  for (const auto& [channel, fitting] : {std::pair{CL_FLOAT, Color::kFloat},
                                         {CL_SIGNED_INT32, Color::kInt},
                                         {CL_UNSIGNED_INT32, Color::kUint}}) {
    for (const Color color : {Color::kFloat, Color::kInt, Color::kUint}) {
      Picture line(kLine, channel);
      line.function.color = color;
      const Misuse expected = color == fitting ? Misuse::kNone : Misuse::kChannelType;
      EXPECT_EQ(line.ReadAt(std::nullopt, Ints{}).misuse, expected);
      EXPECT_EQ(line.Write({}, 7).misuse, expected);
      EXPECT_EQ(line.values[0], color == fitting ? 7 : 1);
    }
  }
  Picture line(kLine);
  line.function.image_type = CL_MEM_OBJECT_IMAGE2D;
  const Outcome read = line.ReadAt(std::nullopt, Ints{});
  EXPECT_EQ(read.misuse, Misuse::kImageType);
  EXPECT_EQ(read.offsets, Offsets{});
  EXPECT_EQ(read.color, Floats{});
  EXPECT_EQ(line.Write({}, 7).misuse, Misuse::kImageType);
}

TEST(WriteImage, ChangesOnePixelOrNone) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    const Geometry& geometry = kGeometries[random() % kGeometries.size()];
    const Picture picture(geometry);
    Ints at{};
    bool is_inside = true;
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto size = static_cast<int>(geometry.extent[axis]);
      if (axis >= geometry.axes && size == 1) continue;
      at[axis] = static_cast<int>(random() % (size + 2)) - 1;
      is_inside = is_inside && at[axis] >= 0 && at[axis] < size;
    }
    std::vector<float> expected = picture.values;
    const Outcome write = picture.Write(at, -1);
    if (is_inside) {
      const size_t index = at[0] + 10 * at[1] + 100 * at[2];
      expected[index] = -1;
      ASSERT_EQ(write.offsets, Offsets{4 * index});
      ASSERT_EQ(picture.ReadAt(std::nullopt, at).color[0], -1);
    } else {
      ASSERT_EQ(write.offsets, Offsets{});
      ASSERT_EQ(write.pixel, (Pixel{at[0], at[1], at[2]}));
    }
    ASSERT_EQ(write.misuse, is_inside ? Misuse::kNone : Misuse::kOutside);
    ASSERT_EQ(picture.values, expected);
  }
}

// The specification's i0, i1 and a, formula by formula. The nearest filter has only i0.
struct Span {
  std::array<int, 2> index;
  float a;
};

Span SpecifiedSpan(float s, int size, const SamplerState& sampler) {
  const bool repeats = sampler.addressing == CL_ADDRESS_REPEAT;
  const bool mirrors = sampler.addressing == CL_ADDRESS_MIRRORED_REPEAT;
  if (repeats) s -= std::floor(s);
  if (mirrors) s = std::fabs(s - 2 * std::rint(0.5F * s));
  float u = sampler.normalized_coordinates ? s * static_cast<float>(size) : s;
  const bool is_linear = sampler.filter == CL_FILTER_LINEAR;
  if (is_linear) u -= 0.5F;
  const auto low = static_cast<int>(std::floor(u));
  Span span = {{low, low + 1}, is_linear ? u - std::floor(u) : 0};
  for (int& i : span.index) {
    if (repeats) i = (i + size) % size;
    if (mirrors || sampler.addressing == CL_ADDRESS_CLAMP_TO_EDGE) i = std::clamp(i, 0, size - 1);
  }
  return span;
}

float SpecifiedRed(const Geometry& geometry, const SamplerState& sampler, const Floats& at) {
  float sum = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    float weight = 1;
    int value = 1;
    for (int axis = 0, step = 1; axis < 3; ++axis, step *= 10) {
      const auto size = static_cast<int>(geometry.extent[axis]);
      const Span span =
          std::cmp_less(axis, geometry.axes)
              ? SpecifiedSpan(at[axis], size, sampler)
              : Span{{std::clamp(static_cast<int>(std::rint(at[axis])), 0, size - 1)}, 0};
      const unsigned side = corner >> axis & 1;
      weight *= side == 0 ? 1 - span.a : span.a;
      if (span.index[side] < 0 || span.index[side] >= size) weight = 0;
      value += step * span.index[side];
    }
    sum += weight * static_cast<float>(value);
  }
  return sum;
}

TEST(ReadImage, FollowsTheSpecificationsFormulas) {
  std::mt19937 random(2);
  for (int round = 0; round < 20000; ++round) {
    const Geometry& geometry = kGeometries[random() % kGeometries.size()];
    const cl_addressing_mode mode = kModes[random() % kModes.size()];
    const bool normalized = mode >= CL_ADDRESS_REPEAT || random() % 2 == 0;
    const auto sampler = random() % 2 == 0 ? Nearest(mode, normalized) : Linear(mode, normalized);
    // Sixteenths often meet an edge or a centre, and every result is exact.
    Floats at{};
    for (float& s : at) s = static_cast<float>(random() % 112) / 16 - 2;
    ASSERT_EQ(Picture(geometry).Read(sampler, at).color[0], SpecifiedRed(geometry, sampler, at))
        << "round " << round;
  }
}

TEST(ReadImage, StaysInsideWhateverTheCoordinates) {
  using Limits = std::numeric_limits<float>;
  constexpr std::array kOdd = {Limits::quiet_NaN(),
                               Limits::infinity(),
                               Limits::max(),
                               Limits::denorm_min(),
                               0x1p31F,
                               0x1p63F,
                               0.99999994F,
                               0.0F,
                               0.4F};
  std::mt19937 random(3);
  for (int round = 0; round < 20000; ++round) {
    const Geometry& geometry = kGeometries[random() % kGeometries.size()];
    const cl_addressing_mode mode = kModes[random() % kModes.size()];
    const bool normalized = random() % 2 == 0;
    const auto sampler = random() % 2 == 0 ? Nearest(mode, normalized) : Linear(mode, normalized);
    Floats at{};
    for (float& s : at) {
      s = kOdd[random() % kOdd.size()];
      if (random() % 2 == 0) s = -s;
      if (random() % 8 == 0) s = std::bit_cast<float>(static_cast<uint32_t>(random()));
    }
    const Picture picture(geometry);
    for (const Outcome& read :
         {picture.Read(sampler, at), picture.ReadAt(sampler, std::bit_cast<Ints>(at)),
          picture.ReadAt(std::nullopt, std::bit_cast<Ints>(at))}) {
      ASSERT_TRUE(std::isfinite(read.color[0])) << "round " << round;
      ASSERT_EQ(std::set(read.offsets.begin(), read.offsets.end()).size(), read.offsets.size());
      for (const size_t offset : read.offsets) {
        ASSERT_LT(offset % 40 / 4, geometry.extent[0]);
        ASSERT_LT(offset % 400 / 40, geometry.extent[1]);
        ASSERT_LT(offset / 400, geometry.extent[2]);
      }
    }
  }
}

}  // namespace
}  // namespace clrig::internal::helper
