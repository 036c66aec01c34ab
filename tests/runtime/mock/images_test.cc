// Images and samplers, call by call.

#include <array>
#include <cstdint>

#include "tests/runtime/mock/fixture.h"

namespace clrig::test {
namespace {

constexpr cl_image_format kRgba8 = {CL_RGBA, CL_UNSIGNED_INT8};
constexpr Box kBox = {.origin = {1, 2, 3}, .region = {2, 3, 2}};
constexpr Pitches kPitches = {.row_bytes = 12, .slice_bytes = 48};
constexpr std::string_view kSubject = "2 x 3 x 2 pixels at (1, 2, 3)";

class MockImage : public MockTest {
 public:
  Image NewImage(ImageShape shape) {
    EXPECT_CALL(api, clCreateImage)
        .WillOnce(testing::DoAll(testing::SaveArgPointee<3>(&descriptor), ReturnNewHandle()))
        .RetiresOnSaturation();
    return {context, kRgba8, shape};
  }

  auto IsTheBox() const {
    return AllOf(HasOrigin(1, 2, 3), HasRegion(2, 3, 2), WaitsFor(gate.get()));
  }

  cl_image_desc descriptor{};
  Image image = NewImage(ImageShape::Of3D(8, 7, 6));
  std::array<uint32_t, 20> pixels{};  // just what kBox spans with kPitches
};

TEST_F(MockImage, DescribesEachShape) {
  EXPECT_EQ(descriptor.image_type, CL_MEM_OBJECT_IMAGE3D);
  EXPECT_THAT((std::array{descriptor.image_width, descriptor.image_height, descriptor.image_depth}),
              ElementsAre(8, 7, 6));
  NewImage(ImageShape::ArrayOf1D(8, 5));
  EXPECT_EQ(descriptor.image_type, CL_MEM_OBJECT_IMAGE1D_ARRAY);
  EXPECT_EQ(descriptor.image_array_size, 5U);
  NewImage(ImageShape::ArrayOf2D(8, 7, 4));
  EXPECT_EQ(descriptor.image_height, 7U);
  EXPECT_EQ(descriptor.image_array_size, 4U);
}

TEST_F(MockImage, IsMadeFromACopyOverHostMemoryOrOverABuffer) {
  const auto buffer = New<Memory>();
  const auto expect = [&](cl_mem_flags flags, void* host) {
    EXPECT_CALL(api, clCreateImage(context.get(), flags, _, _, host, _))
        .WillOnce(testing::DoAll(testing::SaveArgPointee<3>(&descriptor), ReturnNewHandle()));
  };
  expect(CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, pixels.data());
  const Image copy(context, kRgba8, ImageShape::Of2D(3, 4), pixels, {.row_bytes = 20});
  EXPECT_EQ(descriptor.image_row_pitch, 20U);
  expect(CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, pixels.data());
  Image::Over(context, kRgba8, ImageShape::Of1D(20), pixels);
  expect(0, nullptr);
  Image::OverBuffer(context, kRgba8, 20, buffer);
  EXPECT_EQ(descriptor.buffer, buffer.get());

  EXPECT_CALL(api, clCreateImage).WillOnce(FailWith(CL_IMAGE_FORMAT_NOT_SUPPORTED));
  EXPECT_EQ(
      ErrorOf([&] { const Image refused(context, kRgba8, ImageShape::Of2D(3, 4)); }),
      "clCreateImage failed with CL_IMAGE_FORMAT_NOT_SUPPORTED: an image of 3 x 4 x 1 pixels");
}

TEST_F(MockImage, KnowsThePixelSizeOfEachKindOfFormat) {
  EXPECT_CALL(api, clCreateImage).WillRepeatedly(ReturnNewHandle());
  const auto size = [this](cl_channel_order order, cl_channel_type type) {
    return Image(context, {order, type}, ImageShape::Of1D(1)).pixel_size();
  };
  EXPECT_EQ(size(CL_RG, CL_HALF_FLOAT), 4U);
  EXPECT_EQ(size(CL_sRGB, CL_UNORM_INT8), 3U);
  EXPECT_EQ(size(CL_RGB, CL_UNORM_SHORT_565), 2U);
  EXPECT_EQ(size(CL_RGBA, CL_UNORM_INT_101010_2), 4U);
  EXPECT_EQ(size(CL_BGRA, CL_FLOAT), 16U);
}

TEST_F(MockImage, ARawHandleIsAskedForItsShape) {
  Answer<cl_mem_object_type>(CL_MEM_TYPE, CL_MEM_OBJECT_IMAGE1D_ARRAY);
  Answer<cl_image_format>(CL_IMAGE_FORMAT, kRgba8);
  Answer<size_t>(CL_IMAGE_ELEMENT_SIZE, 4);
  Answer<size_t>(CL_IMAGE_WIDTH, 8);
  Answer<size_t>(CL_IMAGE_DEPTH, 0);
  Answer<size_t>(CL_IMAGE_ARRAY_SIZE, 5);
  const Image wrapped(table, image.get(), Ownership::kRetain);
  EXPECT_EQ(wrapped.HostSize(wrapped.whole().region), 160U);
  EXPECT_EQ(wrapped.HostSize(wrapped.whole().region, {.slice_bytes = 100}), 432U);
}

TEST_F(MockImage, TooLittleMemoryOrTheWrongTypeNeverReachesTheDriver) {
  const auto part = std::span(pixels).first(19);
  const Buffer<uint32_t> small = NewBuffer<uint32_t>(11);
  EXPECT_THAT(ErrorOf([&] { const Image made(context, kRgba8, ImageShape::Of2D(5, 4), part); }),
              HasSubstr("needs 80 bytes"));
  EXPECT_THAT(ErrorOf([&] { queue.ReadImage(image, kBox, part, kPitches); }),
              HasSubstr("needs 80 bytes"));
  EXPECT_THAT(ErrorOf([&] { queue.WriteImage(image, kBox, part, kPitches); }),
              HasSubstr("needs 80 bytes"));
  EXPECT_THAT(ErrorOf([&] { queue.CopyImageToBuffer(image, kBox, small); }),
              HasSubstr("take 48 bytes, and the buffer has 44"));
  EXPECT_THAT(ErrorOf([&] { queue.CopyBufferToImage(small, image, kBox); }),
              HasSubstr("take 48 bytes, and the buffer has 44"));
  EXPECT_THAT(ErrorOf([&] { queue.FillImage<cl_float>(image, kBox, {}); }),
              HasSubstr("needs a color of cl_uint, not of cl_float"));
  EXPECT_THAT(ErrorOf([&] { queue.MapImage<uint8_t>(image, kBox).Unmap(); }),
              HasSubstr("pixels have 4 bytes, and the pixel type 1"));
}

TEST_F(MockImage, ReadsAndWritesBlockingOrNot) {
  AllowWaits();
  for (const cl_bool blocking : {CL_TRUE, CL_FALSE}) {
    Pin(
        EXPECT_CALL(api, clEnqueueReadImage(queue.get(), image.get(), blocking, _, _, 12, 48,
                                            pixels.data(), _, _, _))
            .With(IsTheBox()),
        [&] {
          blocking == CL_TRUE ? queue.ReadImage(image, kBox, pixels, kPitches, sync)
                              : queue.ReadImageAsync(image, kBox, pixels, kPitches, sync).Wait();
        },
        "clEnqueueReadImage", kSubject);
    Pin(
        EXPECT_CALL(api, clEnqueueWriteImage(queue.get(), image.get(), blocking, _, _, 12, 48,
                                             pixels.data(), _, _, _))
            .With(IsTheBox()),
        [&] {
          blocking == CL_TRUE ? queue.WriteImage(image, kBox, pixels, kPitches, sync)
                              : queue.WriteImageAsync(image, kBox, pixels, kPitches, sync).Wait();
        },
        "clEnqueueWriteImage", kSubject);
  }
}

TEST_F(MockImage, CopiesAndFills) {
  const Image other = NewImage(ImageShape::Of3D(9, 9, 9));
  const Buffer<uint32_t> buffer = NewBuffer<uint32_t>(20);
  const std::array<cl_uint, 4> color = {1, 2, 3, 4};
  const auto rest = AllOf(HasRegion(2, 3, 2), WaitsFor(gate.get()));
  Pin(
      EXPECT_CALL(api, clEnqueueCopyImage(queue.get(), image.get(), other.get(), _, _, _, _, _, _))
          .With(AllOf(HasSrcOrigin(1, 2, 3), HasDstOrigin(4, 5, 6), rest)),
      [&] { queue.CopyImage(image, kBox, other, {4, 5, 6}, sync); }, "clEnqueueCopyImage",
      kSubject);
  Pin(
      EXPECT_CALL(api, clEnqueueFillImage(queue.get(), image.get(), color.data(), _, _, _, _, _))
          .With(IsTheBox()),
      [&] { queue.FillImage(image, kBox, color, sync); }, "clEnqueueFillImage", kSubject);
  Pin(
      EXPECT_CALL(
          api, clEnqueueCopyImageToBuffer(queue.get(), image.get(), buffer.get(), _, _, 8, _, _, _))
          .With(AllOf(HasSrcOrigin(1, 2, 3), rest)),
      [&] { queue.CopyImageToBuffer(image, kBox, buffer.Slice(2, 12), sync); },
      "clEnqueueCopyImageToBuffer", kSubject);
  Pin(
      EXPECT_CALL(
          api, clEnqueueCopyBufferToImage(queue.get(), buffer.get(), image.get(), 8, _, _, _, _, _))
          .With(AllOf(HasDstOrigin(1, 2, 3), rest)),
      [&] { queue.CopyBufferToImage(buffer.Slice(2, 12), image, kBox, sync); },
      "clEnqueueCopyBufferToImage", kSubject);
}

TEST_F(MockImage, AMappingFollowsTheDriversPitches) {
  AllowWaits();
  EXPECT_CALL(api, clEnqueueUnmapMemObject(queue.get(), image.get(), pixels.data(), _, _, _))
      .Times(2)
      .WillRepeatedly(ReturnNewEvent());
  const auto check = [&](const ImageMapping<uint32_t>& mapping) {
    EXPECT_EQ(mapping.Row(2, 1).data(), &pixels[18]);
    EXPECT_EQ(mapping.Row().size(), 2U);
    EXPECT_THAT(ErrorOf([&] { mapping.Row(3); }), HasSubstr("outside the mapped region"));
  };
  for (const cl_bool blocking : {CL_TRUE, CL_FALSE}) {
    Pin(
        EXPECT_CALL(api, clEnqueueMapImage(queue.get(), image.get(), blocking,
                                           CL_MAP_READ | CL_MAP_WRITE, _, _, _, _, _, _, _, _))
            .With(IsTheBox()),
        ReturnImageMapping(pixels.data(), 12, 48, raw_done),
        [&] {
          check(blocking == CL_TRUE ? queue.MapImage<uint32_t>(image, kBox, sync)
                                    : queue.MapImageAsync<uint32_t>(image, kBox, sync));
        },
        "clEnqueueMapImage", kSubject);
  }
}

TEST_F(MockImage, ListsTheFormats) {
  EXPECT_CALL(api, clGetSupportedImageFormats(context.get(), CL_MEM_READ_ONLY,
                                              CL_MEM_OBJECT_IMAGE2D, _, _, _))
      .WillOnce(ReturnList({kRgba8}))
      .WillOnce(ReturnList({kRgba8}))
      .WillOnce(FailWith(CL_INVALID_VALUE));
  const auto list = [&] { return context.ImageFormats(CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY); };
  EXPECT_EQ(list().at(0).image_channel_order, CL_RGBA);
  EXPECT_EQ(CodeOf(list), "CL_INVALID_VALUE");
}

TEST_F(MockImage, MakesASampler) {
  EXPECT_CALL(api, clCreateSampler(context.get(), CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, _))
      .WillOnce(ReturnNewHandle())
      .WillOnce(FailWith(CL_INVALID_OPERATION));
  Answer<cl_filter_mode>(CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR);
  const auto make = [&] { return Sampler(context, {true, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR}); };
  EXPECT_EQ(make().Info<CL_SAMPLER_FILTER_MODE>(), CL_FILTER_LINEAR);
  EXPECT_EQ(ErrorOf(make), "clCreateSampler failed with CL_INVALID_OPERATION: a sampler");
}

}  // namespace
}  // namespace clrig::test
