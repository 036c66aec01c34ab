// What kernels read from and write to each image format that the device lists.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tests/fakes/engine/llvm/formats/device.h"

namespace clrig::test {
namespace {

using Color = std::array<cl_float, 4>;

// The channels in memory, and the alpha of the border. I is intensity, L luminance and x padding.
struct ChannelOrder {
  std::string_view channels;
  float border;
  bool is_srgb = false;
};

const std::map<cl_channel_order, ChannelOrder>& ChannelOrders() {
  static const std::map<cl_channel_order, ChannelOrder> kOrders = {{CL_R, {"R", 1}},
                                                                   {CL_Rx, {"Rx", 0}},
                                                                   {CL_A, {"A", 0}},
                                                                   {CL_RG, {"RG", 1}},
                                                                   {CL_RGx, {"RGx", 0}},
                                                                   {CL_RA, {"RA", 0}},
                                                                   {CL_RGB, {"RGB", 1}},
                                                                   {CL_RGBx, {"RGBx", 0}},
                                                                   {CL_RGBA, {"RGBA", 0}},
                                                                   {CL_BGRA, {"BGRA", 0}},
                                                                   {CL_ARGB, {"ARGB", 0}},
                                                                   {CL_ABGR, {"ABGR", 0}},
                                                                   {CL_INTENSITY, {"I", 0}},
                                                                   {CL_LUMINANCE, {"L", 1}},
                                                                   {CL_sRGB, {"RGB", 1, true}},
                                                                   {CL_sRGBx, {"RGBx", 0, true}},
                                                                   {CL_sRGBA, {"RGBA", 0, true}},
                                                                   {CL_sBGRA, {"BGRA", 0, true}}};
  return kOrders;
}

// What each type stores for red, green, blue and alpha, and what that means.
struct ChannelType {
  const char* suffix;  // of read_image
  std::array<uint32_t, 4> stored;
  Color color;
  size_t size;
  bool is_packed = false;  // then the first of `stored` is the whole pixel
};

const std::map<cl_channel_type, ChannelType>& ChannelTypes() {
  constexpr Color kFifths = {0.2F, 0.4F, 0.8F, 0.6F};
  constexpr Color kExact = {0.25F, -2, 0.5F, 3};
  static const std::map<cl_channel_type, ChannelType> kTypes = {
      {CL_UNORM_INT8, {"f", {51, 102, 204, 153}, kFifths, 1}},
      {CL_UNORM_INT16, {"f", {13107, 26214, 52428, 39321}, kFifths, 2}},
      {CL_SNORM_INT8, {"f", {10, 0xFE, 127, 3}, {10 / 127.F, -2 / 127.F, 1, 3 / 127.F}, 1}},
      {CL_SNORM_INT16, {"f", {4681, 0xEDB7, 32767, 9362}, {1 / 7.F, -1 / 7.F, 1, 2 / 7.F}, 2}},
      {CL_HALF_FLOAT, {"f", {0x3400, 0xC000, 0x3800, 0x4200}, kExact, 2}},
      {CL_FLOAT, {"f", {0x3E800000, 0xC0000000, 0x3F000000, 0x40400000}, kExact, 4}},
      {CL_SIGNED_INT8, {"i", {5, 0xFE, 7, 9}, {5, -2, 7, 9}, 1}},
      {CL_SIGNED_INT16, {"i", {500, 0xFFFE, 7, 9}, {500, -2, 7, 9}, 2}},
      {CL_SIGNED_INT32, {"i", {70000, 0xFFFFFFFE, 7, 9}, {70000, -2, 7, 9}, 4}},
      {CL_UNSIGNED_INT8, {"ui", {5, 254, 7, 9}, {5, 254, 7, 9}, 1}},
      {CL_UNSIGNED_INT16, {"ui", {5, 65534, 7, 9}, {5, 65534, 7, 9}, 2}},
      {CL_UNSIGNED_INT32, {"ui", {5, 70000, 7, 9}, {5, 70000, 7, 9}, 4}},
      {CL_UNORM_SHORT_565, {"f", {1 << 11 | 21 << 5 | 31}, {1 / 31.F, 1 / 3.F, 1}, 2, true}},
      {CL_UNORM_SHORT_555, {"f", {1 << 10 | 2 << 5 | 31}, {1 / 31.F, 2 / 31.F, 1}, 2, true}},
      {CL_UNORM_INT_101010, {"f", {341 << 20 | 682 << 10 | 1023}, {1 / 3.F, 2 / 3.F, 1}, 4, true}},
      {CL_UNORM_INT_101010_2,
       {"f", {341 << 22 | 682 << 12 | 1023 << 2 | 1}, {1 / 3.F, 2 / 3.F, 1, 1 / 3.F}, 4, true}}};
  return kTypes;
}

float FromSrgb(float value) { return std::pow((value + 0.055F) / 1.055F, 2.4F); }

struct SamplePixel {
  SamplePixel(const ChannelOrder& order, const ChannelType& type) {
    const auto append = [&](uint32_t stored) {
      for (size_t i = 0; i < type.size; ++i)
        bytes.push_back(static_cast<cl_uchar>(stored >> 8 * i));
    };
    if (type.is_packed) append(type.stored[0]);
    for (const char channel : order.channels) {
      const size_t lane = std::string_view("RGBA").find(channel);
      if (!type.is_packed) append(type.stored.at(lane < 4 ? lane : 0));
      if (lane < 4) color.at(lane) = type.color.at(lane);
      if (lane < 3 && order.is_srgb) color.at(lane) = FromSrgb(color.at(lane));
      if (channel == 'I' || channel == 'L')
        std::fill_n(color.begin(), channel == 'I' ? 4 : 3, type.color[0]);
    }
  }

  std::vector<cl_uchar> bytes;
  Color color = {0, 0, 0, 1};
};

class ImageFormats : public FullDeviceTest {
 protected:
  void SetUp() override {
    FullDeviceTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    if (device.Info<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) GTEST_SKIP() << "it has no images";
  }

  bool IsSimulated() const { return device.Info<CL_DEVICE_NAME>() == "clrig full"; }

  bool Lists(cl_image_format wanted, cl_mem_flags flags,
             cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D) const {
    return std::ranges::any_of(context.ImageFormats(type, flags), [&](cl_image_format format) {
      return format.image_channel_order == wanted.image_channel_order &&
             format.image_channel_data_type == wanted.image_channel_data_type;
    });
  }

  // Calls `check` with the kernel for each format of colours. READ, WRITE and TO fit the format.
  void ForEachFormat(cl_mem_flags flags, const std::string& source, const auto& check,
                     const std::string& options = "") const {
    std::map<std::string, Kernel> kernels;
    for (const auto& [suffix, type] : {std::pair("f", "float4"), {"i", "int4"}, {"ui", "uint4"}}) {
      kernels[suffix] =
          Build(source, options + " -DREAD=read_image" + suffix + " -DWRITE=write_image" + suffix +
                            " -DTO=convert_" + type);
    }
    size_t count = 0;
    std::vector<cl_image_format> formats = context.ImageFormats(CL_MEM_OBJECT_IMAGE2D, flags);
    if (IsSimulated()) {
      formats.insert(formats.end(), {{CL_Rx, CL_UNSIGNED_INT8},
                                     {CL_RGx, CL_UNORM_INT8},
                                     {CL_RGBx, CL_UNORM_SHORT_565},
                                     {CL_RGBx, CL_UNORM_INT8},
                                     {CL_sRGBx, CL_UNORM_INT8}});
    }
    for (const cl_image_format format : formats) {
      const auto order = ChannelOrders().find(format.image_channel_order);
      const auto type = ChannelTypes().find(format.image_channel_data_type);
      if (order == ChannelOrders().end() || type == ChannelTypes().end()) continue;
      SCOPED_TRACE(testing::Message() << std::hex << order->first << " " << type->first);
      check(format, order->second, type->second, kernels[type->second.suffix]);
      ++count;
    }
    EXPECT_GE(count, 10U);
  }

  static void ExpectNear(const Color& got, const Color& wanted, float tolerance) {
    for (size_t i = 0; i < got.size(); ++i)
      EXPECT_NEAR(got[i], wanted[i], tolerance) << "lane " << i;
  }
};

TEST_F(ImageFormats, AreReadWithTheirChannelsAndBorders) {
  const std::string source = R"(
      constant sampler_t clamps = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
      kernel void k(global float4* out, read_only image2d_t in) {
        out[0] = convert_float4(READ(in, (int2)0));
        out[1] = convert_float4(READ(in, clamps, (int2)(-1, 0)));
      })";
  ForEachFormat(CL_MEM_READ_ONLY, source,
                [&](cl_image_format format, const ChannelOrder& order, const ChannelType& type,
                    Kernel& kernel) {
                  const SamplePixel pixel(order, type);
                  const Image in(context, format, ImageShape::Of2D(1, 1), pixel.bytes, {},
                                 CL_MEM_READ_ONLY);
                  const Buffer<Color> out(context, 2);
                  queue.Launch(kernel.SetArgs(out, in), NDRange(1));
                  const std::vector<Color> got = queue.Read(out);
                  ExpectNear(got[0], pixel.color, order.is_srgb ? 4e-3F : 1e-6F);
                  ExpectNear(got[1], {0, 0, 0, order.border}, 0);
                });
}

// By neighbours, whose pixels the race check must tell apart whatever their size is.
TEST_F(ImageFormats, AreWrittenToTheNearestValue) {
  const std::string source = R"(
      kernel void k(write_only image2d_t out, float4 color) {
        WRITE(out, (int2)(get_global_id(0), 0), get_global_id(0) == 1 ? TO(color) : 0);
      })";
  ForEachFormat(CL_MEM_WRITE_ONLY, source,
                [&](cl_image_format format, const ChannelOrder& order, const ChannelType& type,
                    Kernel& kernel) {
                  SamplePixel pixel(order, type);
                  const Image out(context, format, ImageShape::Of2D(3, 1), CL_MEM_WRITE_ONLY);
                  queue.Launch(kernel.SetArgs(out, pixel.color), NDRange(3));
                  std::vector<cl_uchar> got(pixel.bytes.size());
                  queue.ReadImage(out, {.origin = {1}, .region = {1}}, got);
                  // Spare bits have no set value.
                  if (format.image_channel_data_type == CL_UNORM_SHORT_555) got.back() &= 0x7F;
                  if (format.image_channel_data_type == CL_UNORM_INT_101010) got.back() &= 0x3F;
                  if (order.channels.ends_with('x') && !type.is_packed)
                    got.back() = pixel.bytes.back();
                  EXPECT_EQ(got, pixel.bytes);
                });
}

TEST_F(ImageFormats, AreReadBackByTheKernelThatWritesThem) {
  if (device.Info<CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS>() == 0) GTEST_SKIP() << "no read_write";
  const std::string source = R"(
      kernel void k(global float4* out, read_write image2d_t image, float4 color) {
        int x = get_global_id(0);
        WRITE(image, (int2)(x, 0), x == 1 ? TO(color) : 0);
        barrier(CLK_IMAGE_MEM_FENCE);
        out[x] = convert_float4(READ(image, (int2)(1 - x, 0)));
      })";
  const auto check = [&](cl_image_format format, const ChannelOrder& order, const ChannelType& type,
                         Kernel& kernel) {
    const SamplePixel pixel(order, type);
    const Image image(context, format, ImageShape::Of2D(2, 1));
    const Buffer<Color> out(context, 2);
    queue.Launch(kernel.SetArgs(out, image, pixel.color), NDRange(2).WithLocal({2}));
    ExpectNear(queue.Read(out)[0], pixel.color, order.is_srgb ? 4e-3F : 1e-6F);
  };
  ForEachFormat(CL_MEM_KERNEL_READ_AND_WRITE, source, check, "-cl-std=CL3.0");
}

TEST_F(ImageFormats, SrgbIsFilteredAfterItIsMadeLinear) {
  constexpr cl_image_format kFormat = {CL_sRGBA, CL_UNORM_INT8};
  if (!Lists(kFormat, CL_MEM_READ_ONLY)) GTEST_SKIP() << "the device lacks CL_sRGBA";
  const std::vector<cl_uchar> bytes = {0, 0, 51, 0, 255, 51, 51, 102};
  const Image in(context, kFormat, ImageShape::Of2D(2, 1), bytes, {}, CL_MEM_READ_ONLY);
  const Buffer<Color> out(context, 1);
  Kernel kernel = Build(R"(
      constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
      kernel void k(global float4* out, read_only image2d_t in) {
        *out = read_imagef(in, linear, (float2)(1, 0.5f));
      })");
  queue.Launch(kernel.SetArgs(out, in), NDRange(1));
  ExpectNear(queue.Read(out)[0], {0.5F, FromSrgb(0.2F) / 2, FromSrgb(0.2F), 0.2F}, 4e-3F);
}

TEST_F(ImageFormats, DepthsAreScalars) {
  if (!device.HasExtension("cl_khr_depth_images")) GTEST_SKIP() << "it has no depth images";
  const std::vector<cl_ushort> depths = {13107, 65535};
  const Image in(context, {CL_DEPTH, CL_UNORM_INT16}, ImageShape::Of2D(2, 1), depths);
  const Image out(context, {CL_DEPTH, CL_FLOAT}, ImageShape::ArrayOf2D(2, 1, 2));
  Kernel kernel = Build(R"(
      #pragma OPENCL EXTENSION cl_khr_depth_images : enable
      constant sampler_t linear = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
      kernel void k(write_only image2d_array_depth_t out, read_only image2d_depth_t in) {
        write_imagef(out, (int4)(0, 0, 0, 0), read_imagef(in, (int2)0));
        write_imagef(out, (int4)(1, 0, 0, 0), read_imagef(in, linear, (float2)(1, 0.5f)));
        write_imagef(out, (int4)(0, 0, 1, 0), read_imagef(in, linear, (float2)(2, 0.5f)));
        write_imagef(out, (int4)(1, 0, 1, 0), (get_image_width(in) + get_image_array_size(out)) / 16.0f);
      })");
  queue.Launch(kernel.SetArgs(out, in), NDRange(1));
  Color got{};
  queue.ReadImage(out, out.whole(), got);
  ExpectNear(got, {0.2F, 0.6F, 0.5F, 0.25F}, 4e-3F);
}

// The rest is for the simulator alone.
class SimulatedFormats : public ImageFormats {
 protected:
  void SetUp() override {
    ImageFormats::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    if (!IsSimulated()) GTEST_SKIP() << "it is another device";
  }
  CheckOptions Checks() const override { return {.enabled = false}; }

  cl_int View(const Image& viewed, cl_channel_order order) const {
    const cl_image_format format = {order, viewed.format().image_channel_data_type};
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = shape.image_height = 1;
    shape.buffer = viewed.get();
    cl_int code = CL_SUCCESS;
    if (cl_mem raw = api().clCreateImage(context.get(), 0, &format, &shape, nullptr, &code)) {
      EXPECT_EQ(Image(api(), raw, Ownership::kAdopt).format().image_channel_order, order);
    }
    return code;
  }
};

TEST_F(SimulatedFormats, ListEveryOrderAndTypeButThePadded) {
  std::set<cl_uint> listed = {CL_Rx, CL_RGx, CL_RGBx, CL_sRGBx};
  for (const cl_image_format format : context.ImageFormats(CL_MEM_OBJECT_IMAGE2D))
    listed.insert({format.image_channel_order, format.image_channel_data_type});
  EXPECT_EQ(listed.size(), ChannelOrders().size() + ChannelTypes().size() + 1);
  EXPECT_TRUE(listed.contains(CL_DEPTH));
}

TEST_F(SimulatedFormats, DepthsAreOnlyInPlanes) {
  constexpr cl_image_format kDepth = {CL_DEPTH, CL_FLOAT};
  EXPECT_TRUE(Lists(kDepth, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D_ARRAY));
  EXPECT_FALSE(Lists(kDepth, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D));
  EXPECT_ANY_THROW(Image(context, kDepth, ImageShape::Of1D(1)));
  Kernel kernel = Build("kernel void k(read_only image2d_depth_t in) {}");
  EXPECT_ANY_THROW(kernel.SetArgs(Image(context, {CL_R, CL_FLOAT}, ImageShape::Of2D(1, 1))));
}

TEST_F(SimulatedFormats, AViewMayHaveACompatibleOrder) {
  const Image colors(context, {CL_RGBA, CL_UNORM_INT8}, ImageShape::Of2D(1, 1));
  EXPECT_EQ(View(colors, CL_sRGBA), CL_SUCCESS);
  EXPECT_EQ(View(colors, CL_sBGRA), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(View(Image(context, {CL_R, CL_FLOAT}, ImageShape::Of2D(1, 1)), CL_DEPTH), CL_SUCCESS);
  EXPECT_EQ(View(Image(context, {CL_DEPTH, CL_FLOAT}, ImageShape::Of2D(1, 1)), CL_R),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}

TEST(ProfileFormats, FollowTheVersionAndTheExtensions) {
  const auto has = [](const char* name, cl_channel_order order, cl_mem_flags flags) {
    return std::ranges::count(Profile::BuiltIn(name).ImageFormats(CL_MEM_OBJECT_IMAGE2D, flags),
                              order, &cl_image_format::image_channel_order) != 0;
  };
  EXPECT_TRUE(has("opencl-1.2", CL_RG, CL_MEM_READ_WRITE));
  EXPECT_FALSE(has("opencl-1.2", CL_sRGBA, CL_MEM_READ_ONLY));
  EXPECT_TRUE(has("nvidia-h100", CL_sRGBA, CL_MEM_READ_ONLY));
  EXPECT_FALSE(has("nvidia-h100", CL_sRGBA, CL_MEM_WRITE_ONLY));
  EXPECT_FALSE(has("nvidia-h100", CL_DEPTH, CL_MEM_READ_ONLY));
  EXPECT_TRUE(has("strict", CL_DEPTH, CL_MEM_KERNEL_READ_AND_WRITE));
  EXPECT_FALSE(has("embedded", CL_RG, CL_MEM_READ_ONLY));
}

}  // namespace
}  // namespace clrig::test
