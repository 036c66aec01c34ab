// Buffers, rectangles, images and SVM on a working device. Needs no OpenCL C.

#include <algorithm>
#include <array>

#include "clrig/tests/runtime/device/fixture.h"

namespace clrig::test {
namespace {

using Buffers = DeviceTest;

TEST_F(Buffers, AreWrittenFilledCopiedAndRead) {
  const Buffer<cl_int> buffer(context, 6);
  queue.Write(buffer, Iota(6));
  queue.Fill(buffer.Slice(1, 2), 9);
  queue.Copy(buffer.Slice(0, 2), buffer.Slice(4, 2));
  EXPECT_EQ(queue.Read(buffer), (Ints{0, 9, 9, 3, 0, 9}));
  EXPECT_EQ(Buffer<cl_short>(api, buffer.get(), Ownership::kRetain).size(), 12U);
  EXPECT_EQ(CodeOf([&] { const Buffer<cl_int> empty(context, 0); }), "CL_INVALID_BUFFER_SIZE");
}

TEST_F(Buffers, ANonBlockingTransferEndsWithItsGuard) {
  const Buffer<cl_int> buffer(context, 4);
  const Queue other(context, device);
  const UserEvent gate(context);
  const Ints in = Iota(4);
  Ints out(4);
  {
    const Transfer write = queue.WriteAsync(buffer, in, {.after = {gate}});
    queue.Flush();
    const Transfer read = other.ReadAsync(buffer, out, {.after = {write.event()}});
    gate.Complete();
  }
  EXPECT_EQ(out, in);
}

TEST_F(Buffers, ASubBufferSharesItsParentsBytes) {
  const size_t aligned = device.Info<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8 / sizeof(cl_int);
  const Buffer whole(context, Ints(aligned + 3, 1));
  const Buffer<cl_int> part = whole.SubBuffer(aligned, 2);
  EXPECT_EQ(part.Info<CL_MEM_ASSOCIATED_MEMOBJECT>(), whole.get());
  queue.Write(part, Ints{5, 6});
  EXPECT_EQ(queue.Read(whole.Slice(aligned - 1, 4)), (Ints{1, 5, 6, 1}));
  EXPECT_EQ(CodeOf([&] { whole.SubBuffer(1, 2); }), "CL_MISALIGNED_SUB_BUFFER_OFFSET");
}

TEST_F(Buffers, AMappingUnmapsItselfForEveryQueue) {
  const Buffer buffer(context, Iota(4));
  {
    const Mapping<cl_int> values = queue.Map(buffer.Slice(1, 2));
    values[0] += 10;
    EXPECT_EQ(buffer.Info<CL_MEM_MAP_COUNT>(), 1U);
  }
  std::ranges::fill(queue.MapAsync<MapAccess::kOverwrite>(buffer.Slice(3, 1)), 7);
  EXPECT_EQ(buffer.Info<CL_MEM_MAP_COUNT>(), 0U);
  EXPECT_EQ(Queue(context, device).Read(buffer), (Ints{0, 11, 2, 7}));
}

TEST_F(Buffers, HostMemoryHoldsTheContentsWhileMapped) {
  Ints host = Iota(4);
  const auto buffer = Buffer<cl_int>::Over(context, host);
  queue.Fill(buffer, 3);
  const Mapping<const cl_int> values = queue.Map<MapAccess::kRead>(buffer);
  EXPECT_EQ(values.data(), host.data());
  EXPECT_EQ(host, Ints(4, 3));
}

TEST_F(Buffers, MigrationKeepsTheContents) {
  const Buffer first(context, Iota(2));
  const Buffer second(context, Iota(3));
  queue.Migrate({first, second});
  queue.Migrate({second}, CL_MIGRATE_MEM_OBJECT_HOST);
  EXPECT_EQ(queue.Read(first), Iota(2));
  EXPECT_EQ(queue.Read(second), Iota(3));
}

// The buffer is 4 x 3 x 2, and the rectangle its middle columns, lower rows and both slices.
class Rectangles : public DeviceTest {
 public:
  static constexpr Placement kInGrid = {.origin = {1, 1, 0}, .row_length = 4, .slice_length = 12};
  static constexpr Region kRegion = {2, 2, 2};

  Ints GridWith(const Ints& values) const {
    Ints cells = Iota(24);
    for (size_t i = 0; i < inside.size(); ++i) cells[inside[i]] = values[i];
    return cells;
  }

  Ints inside = {5, 6, 9, 10, 17, 18, 21, 22};
  Buffer<cl_int> grid{context, Iota(24)};
};

TEST_F(Rectangles, AreRead) {
  Ints packed(8);
  queue.ReadRect(grid, kInGrid, packed, {}, kRegion);
  EXPECT_EQ(packed, inside);
  Ints padded(6, -1);
  queue.ReadRectAsync(grid, kInGrid, padded, {.origin = {1}, .row_length = 3}, {2, 2}).Wait();
  EXPECT_EQ(padded, (Ints{-1, 5, 6, -1, 9, 10}));
}

TEST_F(Rectangles, AreWritten) {
  queue.WriteRect(grid, kInGrid, Iota(8), {}, kRegion);
  EXPECT_EQ(queue.Read(grid), GridWith(Iota(8)));
  queue.WriteRectAsync(grid, kInGrid, inside, {}, kRegion).Wait();
  EXPECT_EQ(queue.Read(grid), Iota(24));
}

TEST_F(Rectangles, AreCopiedAndFilled) {
  const Buffer<cl_int> packed(context, 8);
  queue.CopyRect(grid, kInGrid, packed, {}, kRegion);
  Event filled;
  queue.FillRect(grid, kInGrid, kRegion, -1, {.event = &filled});
  filled.Wait();
  EXPECT_EQ(queue.Read(packed), inside);
  EXPECT_EQ(Queue(context, device).Read(grid), GridWith(Ints(8, -1)));
  EXPECT_EQ(CodeOf([&] { queue.CopyRect(grid, kInGrid, packed, {.origin = {1}}, kRegion); }),
            "CL_INVALID_VALUE");
}

// One pixel is one cl_int, in a format that every device with images has.
class Images : public DeviceTest {
 public:
  static constexpr cl_image_format kFormat = {CL_RGBA, CL_UNSIGNED_INT8};
  static constexpr Box kBox = {.origin = {1, 1}, .region = {2, 2}};

  void SetUp() override {
    if (!HasImages()) GTEST_SKIP() << "the device has no images";
    image = Image(context, kFormat, ImageShape::Of2D(4, 3), Iota(12));
  }

  Ints ReadWhole(const Image& from) const {
    Ints pixels(from.HostSize(from.whole().region) / sizeof(cl_int));
    queue.ReadImage(from, from.whole(), pixels);
    return pixels;
  }

  Image image;
};

TEST_F(Images, OfEveryShapeHoldTheirPixelsAndAreMappedRowByRow) {
  for (const ImageShape& shape :
       {ImageShape::Of1D(24), ImageShape::Of2D(4, 6), ImageShape::Of3D(4, 3, 2),
        ImageShape::ArrayOf1D(4, 6), ImageShape::ArrayOf2D(4, 3, 2)}) {
    SCOPED_TRACE(shape.type);
    const Image made(context, kFormat, shape, Iota(24));
    const Image wrapped(api, made.get(), Ownership::kRetain);
    EXPECT_EQ(ReadWhole(wrapped), Iota(24));
    const auto mapping = queue.MapImage<cl_int, MapAccess::kRead>(wrapped, wrapped.whole());
    EXPECT_EQ(mapping.Row(shape.region.height - 1, shape.region.depth - 1).back(), 23);
  }
}

TEST_F(Images, AreReadAndWrittenWithPitches) {
  Ints padded(5, -1);
  queue.ReadImageAsync(image, kBox, padded, {.row_bytes = 12}).Wait();
  EXPECT_EQ(padded, (Ints{5, 6, -1, 9, 10}));
  queue.WriteImage(image, {.region = {2, 2}}, padded, {.row_bytes = 12});
  EXPECT_EQ(ReadWhole(image), (Ints{5, 6, 2, 3, 9, 10, 6, 7, 8, 9, 10, 11}));

  const Image volume(context, kFormat, ImageShape::Of3D(1, 2, 2));
  const Ints spread = Iota(9);
  queue.WriteImageAsync(volume, volume.whole(), spread, {.row_bytes = 8, .slice_bytes = 24}).Wait();
  EXPECT_EQ(ReadWhole(volume), (Ints{0, 2, 6, 8}));
  EXPECT_EQ(CodeOf([&] { queue.ReadImage(image, {.origin = {3, 0}, .region = {2}}, padded); }),
            "CL_INVALID_VALUE");
}

TEST_F(Images, AreFilledAndCopied) {
  const Image other(context, kFormat, ImageShape::Of2D(3, 2));
  queue.FillImage<cl_uint>(other, other.whole(), {1, 1, 1, 1});
  queue.CopyImage(image, kBox, other, {1, 0});
  EXPECT_EQ(ReadWhole(other), (Ints{0x01010101, 5, 6, 0x01010101, 9, 10}));
}

TEST_F(Images, GoToABufferAndBack) {
  const Buffer buffer(context, Ints(5, -1));
  queue.CopyImageToBuffer(image, kBox, buffer.Slice(1, 4));
  EXPECT_EQ(queue.Read(buffer), (Ints{-1, 5, 6, 9, 10}));
  queue.CopyBufferToImage(buffer, image, {.region = {4}});
  EXPECT_EQ(ReadWhole(image), (Ints{-1, 5, 6, 9, 4, 5, 6, 7, 8, 9, 10, 11}));
}

TEST_F(Images, AMappedPartIsWrittenBack) {
  queue.MapImageAsync<cl_int>(image, kBox).Row(1)[0] = -1;
  EXPECT_EQ(ReadWhole(image), (Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, -1, 10, 11}));
}

TEST_F(Images, LieOverHostMemoryOrOverABuffer) {
  Ints host = Iota(6);
  EXPECT_EQ(
      ReadWhole(Image::Over(context, kFormat, ImageShape::Of2D(2, 2), host, {.row_bytes = 12})),
      (Ints{0, 1, 3, 4}));
  const Buffer buffer(context, Iota(4));
  EXPECT_EQ(ReadWhole(Image::OverBuffer(context, kFormat, 4, buffer)), Iota(4));
}

TEST_F(Images, HaveTheDriversPixelSizeInEveryFormat) {
  const std::vector<cl_image_format> formats = context.ImageFormats(CL_MEM_OBJECT_IMAGE2D);
  ASSERT_FALSE(formats.empty());
  for (const cl_image_format& format : formats) {
    const Image made(context, format, ImageShape::Of2D(2, 2));
    EXPECT_EQ(made.pixel_size(), made.ImageInfo<CL_IMAGE_ELEMENT_SIZE>())
        << std::hex << format.image_channel_order << ", " << format.image_channel_data_type;
  }
}

TEST_F(Images, ASamplerHasItsOptions) {
  const Sampler sampler(context, {true, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR});
  EXPECT_EQ(sampler.Info<CL_SAMPLER_NORMALIZED_COORDS>(), cl_bool{CL_TRUE});
  EXPECT_EQ(sampler.Info<CL_SAMPLER_ADDRESSING_MODE>(), cl_addressing_mode{CL_ADDRESS_REPEAT});
  EXPECT_EQ(sampler.Info<CL_SAMPLER_FILTER_MODE>(), cl_filter_mode{CL_FILTER_LINEAR});
}

using Svm = DeviceTest;

TEST_F(Svm, WorksLikeABufferOrIsRefusedCleanly) {
  if (!HasSvm()) {
    EXPECT_EQ(CodeOf([&] { const SvmBuffer<cl_int> svm(context, 6); }), "CL_INVALID_OPERATION");
    return;
  }
  SvmBuffer<cl_int> svm(context, 6);
  queue.Write(svm, Iota(6));
  queue.Fill(svm.Slice(1, 2), 9);
  queue.Copy(svm.Slice(0, 2), svm.Slice(4, 2));
  queue.Map(svm)[3] += 10;
  queue.MigrateSvm(svm);
  EXPECT_EQ(queue.Read(svm), (Ints{0, 9, 9, 13, 0, 9}));
  Event freed;
  queue.Free(std::move(svm), {.event = &freed});
  freed.Wait();
}

}  // namespace
}  // namespace clrig::test
