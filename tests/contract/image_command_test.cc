// Moving the pixels of every type of image.

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>

#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

constexpr size_t kPixel = 4;

// A type of image, and a region that touches no edge of it.
struct Kind {
  bool HasSlices() const { return extent.z > 1 || type == CL_MEM_OBJECT_IMAGE1D_ARRAY; }
  size_t Size() const { return extent.x * extent.y * extent.z * kPixel; }

  cl_mem_object_type type;
  Xyz extent;
  Xyz origin;
  Xyz region;
};

constexpr Kind kFlat = {CL_MEM_OBJECT_IMAGE2D, {4, 4, 1}, {1, 1, 0}, {2, 2, 1}};
constexpr Kind kDeep = {CL_MEM_OBJECT_IMAGE3D, {4, 3, 4}, {1, 1, 1}, {2, 2, 2}};
constexpr Kind kKinds[] = {
    {CL_MEM_OBJECT_IMAGE1D, {4, 1, 1}, {1, 0, 0}, {2, 1, 1}},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, {4, 1, 1}, {1, 0, 0}, {2, 1, 1}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, {4, 4, 1}, {1, 1, 0}, {2, 2, 1}},
    kFlat,
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, {4, 3, 4}, {1, 1, 1}, {2, 2, 2}},
    kDeep,
};

// Where a region's bytes lie in the host's memory.
struct Layout {
  // The images of a 1-D array are a slice pitch apart, although `y` counts them.
  Layout(const Kind& kind, Xyz region, Xyz origin, size_t row_pitch, size_t slice_pitch) {
    const size_t y_step = kind.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? slice_pitch : row_pitch;
    for (size_t z = origin.z; z < origin.z + region.z; ++z) {
      for (size_t y = origin.y; y < origin.y + region.y; ++y) {
        for (size_t x = origin.x * kPixel; x < (origin.x + region.x) * kPixel; ++x)
          offsets.push_back(z * slice_pitch + y * y_step + x);
      }
    }
  }

  // The kind's region, in the whole image without padding.
  explicit Layout(const Kind& kind)
      : Layout(kind, kind.region, kind.origin, kind.extent.x * kPixel,
               kind.extent.x * kPixel * (kind.extent.z > 1 ? kind.extent.y : 1)) {}

  Bytes Gather(const uint8_t* memory) const {
    Bytes packed;
    for (const size_t offset : offsets) packed.push_back(memory[offset]);
    return packed;
  }
  Bytes Scatter(const Bytes& packed, Bytes memory) const {
    for (size_t i = 0; i < offsets.size(); ++i) memory[offsets[i]] = packed[i % packed.size()];
    return memory;
  }

  std::vector<size_t> offsets;
};

class ImageCommands : public ImageTest {
 protected:
  cl_mem ImageOf(const Kind& kind, Bytes pixels, cl_mem_flags flags = 0) {
    if (kind.type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
      return NewImage(Describe(kind.type, kind.extent, 0, 0, BufferOf(pixels)), flags);
    return NewImage(Describe(kind.type, kind.extent), flags | CL_MEM_COPY_HOST_PTR, pixels.data());
  }

  uint8_t* Map(cl_mem image, cl_map_flags flags, const size_t* origin, const size_t* region) {
    return static_cast<uint8_t*>(cl->clEnqueueMapImage(queue, image, CL_TRUE, flags, origin, region,
                                                       &row_pitch_, &slice_pitch_, NO_EVENTS,
                                                       &error));
  }

  size_t row_pitch_ = kUnknown;
  size_t slice_pitch_ = kUnknown;
};
CLRIG_INSTANTIATE_ON_BACKENDS(ImageCommands);

TEST_P(ImageCommands, ReadAndWriteRegionsWithPitches) {
  for (const Kind& kind : kKinds) {
    SCOPED_TRACE(kind.type);
    const Bytes pixels = Ramp(kind.Size());
    const Bytes region = Layout(kind).Gather(pixels.data());
    size_t slice_pitch = kind.HasSlices() ? 36 : 0;
    if (kind.type == CL_MEM_OBJECT_IMAGE1D_ARRAY &&
        !UnlessPocl("spaces a 1-D array by its row pitch"))
      slice_pitch = 12;
    const Layout padded(kind, kind.region, {}, 12, slice_pitch);

    Bytes host(80);
    Ok(cl->clEnqueueReadImage(queue, ImageOf(kind, pixels), CL_TRUE, kind.origin, kind.region, 12,
                              slice_pitch, host.data(), NO_EVENTS));
    EXPECT_EQ(host, padded.Scatter(region, Bytes(80)));

    cl_mem image = ImageOf(kind, Bytes(kind.Size()));
    Ok(cl->clEnqueueWriteImage(queue, image, CL_FALSE, kind.origin, kind.region, 12, slice_pitch,
                               host.data(), NO_EVENTS));
    EXPECT_EQ(ReadImage(image, kind.extent), Layout(kind).Scatter(region, Bytes(kind.Size())));
  }
}

TEST_P(ImageCommands, CopyRegionsToImagesAndBuffersAndBack) {
  for (const Kind& kind : kKinds) {
    SCOPED_TRACE(kind.type);
    if (kind.type == CL_MEM_OBJECT_IMAGE1D_BUFFER &&
        !UnlessPocl("crashes on copying such an image"))
      continue;
    const Bytes pixels = Ramp(kind.Size());
    const Bytes region = Layout(kind).Gather(pixels.data());
    const Bytes expected = Layout(kind).Scatter(region, Bytes(kind.Size()));
    cl_mem source = ImageOf(kind, pixels, CL_MEM_HOST_NO_ACCESS);
    cl_mem direct = ImageOf(kind, Bytes(kind.Size()));
    Ok(cl->clEnqueueCopyImage(queue, source, direct, kind.origin, kind.origin, kind.region,
                              NO_EVENTS));
    EXPECT_EQ(ReadImage(direct, kind.extent), expected);

    cl_mem buffer = BufferOf(Bytes(8 + region.size()));
    cl_mem indirect = ImageOf(kind, Bytes(kind.Size()));
    Ok(cl->clEnqueueCopyImageToBuffer(queue, source, buffer, kind.origin, kind.region, 8,
                                      NO_EVENTS));
    Ok(cl->clEnqueueCopyBufferToImage(queue, buffer, indirect, 8, kind.origin, kind.region,
                                      NO_EVENTS));
    const Bytes packed = Read(buffer);
    EXPECT_EQ(Bytes(packed.begin() + 8, packed.end()), region);
    EXPECT_EQ(ReadImage(indirect, kind.extent), expected);
    Expect(CL_INVALID_VALUE, cl->clEnqueueCopyImageToBuffer(queue, source, buffer, kind.origin,
                                                            kind.region, 12, NO_EVENTS));
    Expect(CL_INVALID_VALUE, cl->clEnqueueCopyBufferToImage(queue, buffer, indirect, 12,
                                                            kind.origin, kind.region, NO_EVENTS));
  }
}

TEST_P(ImageCommands, CopyBetweenTypesAndWithinAnImage) {
  cl_mem flat = ImageOf(kFlat, Ramp(kFlat.Size()));
  cl_mem deep = ImageOf(kDeep, Bytes(kDeep.Size()));
  Ok(cl->clEnqueueCopyImage(queue, flat, deep, Xyz{}, Xyz{0, 0, 2}, Xyz{4, 3, 1}, NO_EVENTS));
  Bytes expected(kDeep.Size());
  std::ranges::copy(Ramp(48), &expected[96]);
  EXPECT_EQ(ReadImage(deep, kDeep.extent), expected);

  Ok(cl->clEnqueueCopyImage(queue, flat, flat, Xyz{2}, Xyz{}, Xyz{2, 4, 1}, NO_EVENTS));
  EXPECT_EQ(ReadImage(flat, {1, 2, 1}), (Bytes{9, 10, 11, 12, 25, 26, 27, 28}));
  Expect(CL_MEM_COPY_OVERLAP,
         cl->clEnqueueCopyImage(queue, flat, flat, Xyz{}, Xyz{1, 1}, Xyz{2, 2, 1}, NO_EVENTS));
  cl_mem normalized =
      NewImage(Describe(kFlat.type, kFlat.extent), 0, nullptr, {CL_RGBA, CL_UNORM_INT8});
  Expect(CL_IMAGE_FORMAT_MISMATCH,
         cl->clEnqueueCopyImage(queue, flat, normalized, Xyz{}, Xyz{}, kFlat.region, NO_EVENTS));
}

TEST_P(ImageCommands, FillRegions) {
  for (const Kind& kind : kKinds) {
    if (kind.type == CL_MEM_OBJECT_IMAGE1D_BUFFER &&
        !UnlessPocl("crashes on filling such an image"))
      continue;
    cl_mem image = ImageOf(kind, Bytes(kind.Size()), CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY);
    std::array<cl_uint, 4> color = {1, 2, 3, 4};
    Ok(cl->clEnqueueFillImage(queue, image, color.data(), kind.origin, kind.region, NO_EVENTS));
    color = {};
    EXPECT_EQ(ReadImage(image, kind.extent), Layout(kind).Scatter(Ramp(4), Bytes(kind.Size())))
        << kind.type;
    Expect(CL_INVALID_VALUE,
           cl->clEnqueueFillImage(queue, image, nullptr, kind.origin, kind.region, NO_EVENTS));
  }
}

TEST_P(ImageCommands, ConvertTheFillColourToEveryFormat) {
  using Rgba = std::array<int64_t, 4>;
  struct Conversion {
    const void* color;
    Rgba stored;
  };
  const std::array<float, 4> real = {0.25F, 2, -0.75F, 1};
  const std::array<cl_int, 4> whole = {-3, 70000, -70000, 200};
  const std::array<cl_uint, 4> natural = {3, 70000, 300, 0xFFFFFFFF};
  // Normalized values round to the nearest, and whatever does not fit saturates.
  const std::map<cl_channel_type, Conversion> conversions = {
      {CL_UNORM_INT8, {&real, {64, 255, 0, 255}}},
      {CL_UNORM_INT16, {&real, {16384, 65535, 0, 65535}}},
      {CL_SNORM_INT8, {&real, {32, 127, -95, 127}}},
      {CL_SNORM_INT16, {&real, {8192, 32767, -24575, 32767}}},
      {CL_HALF_FLOAT, {&real, {0x3400, 0x4000, 0xBA00, 0x3C00}}},
      {CL_FLOAT, {&real, {0x3E800000, 0x40000000, 0xBF400000, 0x3F800000}}},
      {CL_SIGNED_INT8, {&whole, {-3, 127, -128, 127}}},
      {CL_SIGNED_INT16, {&whole, {-3, 32767, -32768, 200}}},
      {CL_SIGNED_INT32, {&whole, {-3, 70000, -70000, 200}}},
      {CL_UNSIGNED_INT8, {&natural, {3, 255, 255, 255}}},
      {CL_UNSIGNED_INT16, {&natural, {3, 65535, 300, 65535}}},
      {CL_UNSIGNED_INT32, {&natural, {3, 70000, 300, 0xFFFFFFFF}}},
  };
  const std::map<cl_channel_order, std::vector<size_t>> orders = {{CL_R, {0}},
                                                                  {CL_A, {3}},
                                                                  {CL_RG, {0, 1}},
                                                                  {CL_RA, {0, 3}},
                                                                  {CL_ABGR, {3, 2, 1, 0}},
                                                                  {CL_RGBA, {0, 1, 2, 3}},
                                                                  {CL_BGRA, {2, 1, 0, 3}},
                                                                  {CL_ARGB, {3, 0, 1, 2}}};

  for (const cl_image_format& format : SupportedFormats(CL_MEM_READ_WRITE, kFlat.type)) {
    SCOPED_TRACE(testing::Message() << std::hex << format.image_channel_order << " "
                                    << format.image_channel_data_type);
    if (format.image_channel_data_type <= CL_UNORM_INT16 &&
        !UnlessPocl("truncates normalized colours"))
      continue;
    if (!conversions.contains(format.image_channel_data_type) ||
        !orders.contains(format.image_channel_order))
      continue;
    const Conversion& conversion = conversions.at(format.image_channel_data_type);
    const std::vector<size_t>& channels = orders.at(format.image_channel_order);
    cl_mem image = NewImage(Describe(kFlat.type, {1, 1}), 0, nullptr, format);
    Ok(cl->clEnqueueFillImage(queue, image, conversion.color, Xyz{}, Xyz{1, 1, 1}, NO_EVENTS));
    const Bytes pixel = ReadImage(image, {1, 1, 1});
    Bytes expected;
    for (const size_t channel : channels) {
      for (size_t i = 0; i < pixel.size() / channels.size(); ++i)
        expected.push_back(conversion.stored[channel] >> (8 * i));
    }
    EXPECT_EQ(pixel, expected);
  }
}

TEST_P(ImageCommands, MapRegionsWithThePitchesThatTheyReturn) {
  for (const Kind& kind : kKinds) {
    SCOPED_TRACE(kind.type);
    const Bytes pixels = Ramp(kind.Size());
    cl_mem image = ImageOf(kind, pixels);
    uint8_t* const mapped = Must(Map(image, CL_MAP_READ | CL_MAP_WRITE, kind.origin, kind.region));
    EXPECT_EQ(slice_pitch_ != 0, kind.HasSlices());
    const Layout layout(kind, kind.region, {}, row_pitch_, slice_pitch_);
    EXPECT_EQ(layout.Gather(mapped), Layout(kind).Gather(pixels.data()));
    for (const size_t offset : layout.offsets) mapped[offset] = 0;
    if (UnlessPocl("maps overlapping regions for writing"))
      Expect(CL_INVALID_OPERATION, Map(image, CL_MAP_WRITE, Xyz{}, kind.extent));
    Ok(cl->clEnqueueUnmapMemObject(queue, image, mapped, NO_EVENTS));
    EXPECT_EQ(ReadImage(image, kind.extent), Layout(kind).Scatter({0}, pixels));

    const auto map_with = [&](size_t* row_pitch, size_t* slice_pitch) {
      return cl->clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, kind.origin, kind.region,
                                   row_pitch, slice_pitch, NO_EVENTS, &error);
    };
    Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS), map_with(nullptr, &slice_pitch_));
    if (kind.HasSlices()) {
      Expect(CL_INVALID_VALUE, map_with(&row_pitch_, nullptr));
    } else {
      Ok(cl->clEnqueueUnmapMemObject(queue, image, Must(map_with(&row_pitch_, nullptr)),
                                     NO_EVENTS));
    }
  }
  Ok(cl->clFinish(queue));
}

TEST_P(ImageCommands, KeepTheLayoutOfTheHostsMemory) {
  constexpr size_t kRowPitch = 20;
  for (const Kind& kind : kKinds) {
    if (kind.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) continue;
    SCOPED_TRACE(kind.type);
    size_t slice_pitch = kind.HasSlices() ? 4 * kRowPitch : 0;
    if (kind.type == CL_MEM_OBJECT_IMAGE1D_ARRAY &&
        !UnlessPocl("spaces a 1-D array by its row pitch"))
      slice_pitch = kRowPitch;
    Bytes host = Ramp(16 * kRowPitch);
    const Bytes before = host;
    const cl_image_desc desc = Describe(kind.type, kind.extent, kRowPitch, slice_pitch);
    const Bytes pixels = Layout(kind, kind.extent, {}, kRowPitch, slice_pitch).Gather(host.data());
    EXPECT_EQ(ReadImage(NewImage(desc, CL_MEM_COPY_HOST_PTR, host.data()), kind.extent), pixels);

    cl_mem image = NewImage(desc, CL_MEM_USE_HOST_PTR, host.data());
    const cl_uint4 black = {};
    Ok(cl->clEnqueueFillImage(queue, image, &black, kind.origin, kind.region, NO_EVENTS));
    uint8_t* const mapped = Must(Map(image, CL_MAP_READ, kind.origin, kind.region));
    const Layout region(kind, kind.region, kind.origin, kRowPitch, slice_pitch);
    EXPECT_EQ(mapped - host.data(), region.offsets[0]);
    EXPECT_EQ(row_pitch_, kRowPitch);
    EXPECT_EQ(slice_pitch_, slice_pitch);
    EXPECT_EQ(host, region.Scatter({0}, before));
    Ok(cl->clEnqueueUnmapMemObject(queue, image, mapped, NO_EVENTS));
    Ok(cl->clFinish(queue));
    Release(image);
  }
}

TEST_P(ImageCommands, RefuseRegionsOutsideTheImage) {
  Bytes host(1024);
  cl_mem buffer = NewBuffer(host.size());
  cl_mem large = NewImage(Describe(kDeep.type, {8, 8, 8}));
  for (const Kind& kind : kKinds) {
    SCOPED_TRACE(kind.type);
    if (kind.type == CL_MEM_OBJECT_IMAGE1D_BUFFER &&
        !UnlessPocl("mistakes such an image for its buffer"))
      continue;
    cl_mem image = ImageOf(kind, Bytes(kind.Size()));
    const auto expect_refused = [&](const size_t* origin, const size_t* region) {
      constexpr cl_int kBad = CL_INVALID_VALUE;
      Expect(kBad, cl->clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, host.data(),
                                          NO_EVENTS));
      Expect(kBad, cl->clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, host.data(),
                                           NO_EVENTS));
      Expect(kBad, cl->clEnqueueFillImage(queue, image, host.data(), origin, region, NO_EVENTS));
      Expect(kBad, cl->clEnqueueCopyImage(queue, image, large, origin, Xyz{}, region, NO_EVENTS));
      Expect(kBad, cl->clEnqueueCopyImage(queue, large, image, Xyz{}, origin, region, NO_EVENTS));
      Expect(kBad,
             cl->clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, 0, NO_EVENTS));
      Expect(kBad,
             cl->clEnqueueCopyBufferToImage(queue, buffer, image, 0, origin, region, NO_EVENTS));
      Expect(kBad, Map(image, CL_MAP_READ, origin, region));
    };
    expect_refused(nullptr, kind.region);
    expect_refused(kind.origin, nullptr);
    for (const auto dimension : {&Xyz::x, &Xyz::y, &Xyz::z}) {
      const bool is_index = (kind.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && dimension == &Xyz::y) ||
                            (kind.type == CL_MEM_OBJECT_IMAGE2D_ARRAY && dimension == &Xyz::z);
      if (is_index && !UnlessPocl("does not check an array's index")) continue;
      Xyz origin;
      Xyz region = kind.extent;
      origin.*dimension = 1;
      expect_refused(origin, region);
      origin.*dimension = std::numeric_limits<size_t>::max();
      if (UnlessPocl("lets origins wrap")) expect_refused(origin, region);
      region.*dimension = 0;
      if (UnlessPocl("takes empty regions")) expect_refused(Xyz{}, region);
    }
  }
}

TEST_P(ImageCommands, RefuseBadPitchesPointersAndAccess) {
  Bytes host(256);
  const auto expect = [&](cl_int reading, cl_int writing, cl_mem image, Xyz region,
                          size_t row_pitch, size_t slice_pitch, void* memory) {
    SCOPED_TRACE(std::to_string(row_pitch) + " " + std::to_string(slice_pitch));
    Expect(reading, cl->clEnqueueReadImage(queue, image, CL_TRUE, Xyz{}, region, row_pitch,
                                           slice_pitch, memory, NO_EVENTS));
    Expect(writing, cl->clEnqueueWriteImage(queue, image, CL_TRUE, Xyz{}, region, row_pitch,
                                            slice_pitch, memory, NO_EVENTS));
  };
  constexpr cl_int kBad = CL_INVALID_VALUE;
  cl_mem flat = ImageOf(kFlat, host);
  expect(kBad, kBad, flat, kFlat.region, 0, 0, nullptr);
  if (UnlessPocl("takes any pitch")) {
    expect(kBad, kBad, flat, kFlat.region, 4, 0, host.data());
    expect(kBad, kBad, flat, kFlat.region, 8, 16, host.data());
    expect(kBad, kBad, ImageOf(kDeep, host), kDeep.region, 8, 12, host.data());
  }

  cl_mem readable = ImageOf(kFlat, host, CL_MEM_HOST_READ_ONLY);
  cl_mem writable = ImageOf(kFlat, host, CL_MEM_HOST_WRITE_ONLY);
  expect(CL_SUCCESS, CL_INVALID_OPERATION, readable, kFlat.region, 0, 0, host.data());
  expect(CL_INVALID_OPERATION, CL_SUCCESS, writable, kFlat.region, 0, 0, host.data());
  Expect(CL_INVALID_OPERATION, Map(readable, CL_MAP_WRITE, Xyz{}, kFlat.region));
  Expect(CL_INVALID_OPERATION, Map(writable, CL_MAP_READ, Xyz{}, kFlat.region));
  if (UnlessPocl("takes any map flags")) Expect(kBad, Map(flat, kUnknown, Xyz{}, kFlat.region));
}

TEST_P(ImageCommands, ReachKernelsThroughSamplers) {
  rig().DefineKernel(
      "shift", [](ImageView<const cl_uchar4> in, SamplerState sampler, ImageView<cl_uchar4> out) {
        for (size_t y = 0; y < out.height(); ++y) {
          for (size_t x = 0; x < out.width(); ++x) {
            const bool border = x + 1 == in.width() && sampler.addressing == CL_ADDRESS_CLAMP;
            out(x, y) = border ? cl_uchar4{} : in(std::min(x + 1, in.width() - 1), y);
          }
        }
      });
  cl_kernel kernel = NewKernel(Build(R"(
      kernel void shift(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imageui(out, at, read_imageui(in, sampler, at + (int2)(1, 0)));
      })"),
                               "shift");
  Bytes padded = Ramp(24);
  cl_mem in = NewImage(Describe(kFlat.type, {2, 2}, 12), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                       padded.data());
  cl_mem out = NewImage(Describe(kFlat.type, {2, 2}), CL_MEM_WRITE_ONLY);
  const auto shifted = [&](cl_addressing_mode mode) {
    SetArguments(kernel, in,
                 Own(cl->clCreateSampler(context, CL_FALSE, mode, CL_FILTER_NEAREST, &error)), out);
    Ok(cl->clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, Xyz{2, 2}, nullptr, NO_EVENTS));
    return ReadImage(out, {2, 2, 1});
  };
  EXPECT_EQ(shifted(CL_ADDRESS_CLAMP), (Bytes{5, 6, 7, 8, 0, 0, 0, 0, 17, 18, 19, 20, 0, 0, 0, 0}));
  EXPECT_EQ(shifted(CL_ADDRESS_CLAMP_TO_EDGE),
            (Bytes{5, 6, 7, 8, 5, 6, 7, 8, 17, 18, 19, 20, 17, 18, 19, 20}));

  const auto set = [&](cl_uint index, const void* handle, size_t size = sizeof(cl_mem)) {
    return cl->clSetKernelArg(kernel, index, size, &handle);
  };
  Expect(OrPocl(CL_INVALID_ARG_VALUE, CL_SUCCESS), set(0, out));
  Expect(OrPocl(CL_INVALID_ARG_VALUE, CL_SUCCESS), set(2, in));
  Expect(CL_INVALID_ARG_SIZE, set(0, in, 4));
  Expect(OrPocl(CL_INVALID_MEM_OBJECT, CL_SUCCESS), set(0, nullptr));
  Expect(OrPocl(CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE),
         cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), nullptr));
  Expect(OrPocl(CL_INVALID_MEM_OBJECT, CL_SUCCESS), set(0, NewBuffer(16)));
  Expect(OrPocl(CL_INVALID_MEM_OBJECT, CL_SUCCESS), set(0, ImageOf(kDeep, Bytes(kDeep.Size()))));
  Expect(OrPocl(CL_INVALID_SAMPLER, CL_SUCCESS), set(1, nullptr));
  Expect(OrPocl(CL_INVALID_SAMPLER, CL_SUCCESS), set(1, in));
  Expect(OrPocl(CL_INVALID_MEM_OBJECT, CL_SUCCESS),
         cl->clSetKernelArg(Scale(nullptr, nullptr, 0), 0, sizeof(in), &in));
}

}  // namespace
}  // namespace clrig::contract
