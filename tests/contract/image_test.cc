// Making images and samplers, and asking about them.

#include <algorithm>
#include <array>
#include <set>

#include "clrig/tests/contract/host.h"

namespace clrig::contract {
namespace {

constexpr cl_mem_object_type k1d = CL_MEM_OBJECT_IMAGE1D;
constexpr cl_mem_object_type k1dBuffer = CL_MEM_OBJECT_IMAGE1D_BUFFER;
constexpr cl_mem_object_type k1dArray = CL_MEM_OBJECT_IMAGE1D_ARRAY;
constexpr cl_mem_object_type k2d = CL_MEM_OBJECT_IMAGE2D;
constexpr cl_mem_object_type k2dArray = CL_MEM_OBJECT_IMAGE2D_ARRAY;
constexpr cl_mem_object_type k3d = CL_MEM_OBJECT_IMAGE3D;

class Images : public ImageTest {
 protected:
  using Formats = std::set<std::pair<cl_channel_order, cl_channel_type>>;

  cl_mem Create(const cl_image_desc& desc, cl_mem_flags flags = 0, void* host = nullptr,
                cl_image_format format = kRgba8) {
    return cl->clCreateImage(context, flags, &format, &desc, host, &error);
  }

  Formats Supported(cl_mem_flags flags, cl_mem_object_type type) {
    Formats formats;
    for (const cl_image_format& format : SupportedFormats(flags, type))
      EXPECT_TRUE(
          formats.emplace(format.image_channel_order, format.image_channel_data_type).second);
    return formats;
  }

  // The width, height, depth, array size, row pitch and slice pitch.
  using Shape = std::array<size_t, 6>;
  Shape ShapeOf(cl_mem image) {
    Shape shape = {CL_IMAGE_WIDTH,      CL_IMAGE_HEIGHT,    CL_IMAGE_DEPTH,
                   CL_IMAGE_ARRAY_SIZE, CL_IMAGE_ROW_PITCH, CL_IMAGE_SLICE_PITCH};
    for (size_t& value : shape) value = Info<size_t>(image, value);
    return shape;
  }
};
CLRIG_INSTANTIATE_ON_BACKENDS(Images);

TEST_P(Images, HaveTheRequiredFormatsInEveryType) {
  for (const cl_mem_object_type type : {k1d, k1dBuffer, k1dArray, k2d, k2dArray, k3d}) {
    const Formats formats = Supported(CL_MEM_READ_ONLY, type);
    for (const cl_channel_type channels :
         {CL_UNORM_INT8, CL_UNORM_INT16, CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32,
          CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT, CL_FLOAT})
      EXPECT_TRUE(formats.contains({CL_RGBA, channels})) << type << " " << channels;
  }
  if (Text(device, CL_DEVICE_PROFILE) == "FULL_PROFILE") {
    EXPECT_TRUE(Supported(CL_MEM_WRITE_ONLY, k2d).contains({CL_BGRA, CL_UNORM_INT8}));
  }
  EXPECT_EQ(Supported(CL_MEM_KERNEL_READ_AND_WRITE, k2d).empty(),
            Info<cl_uint>(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) == 0);
  EXPECT_EQ(Supported(CL_MEM_WRITE_ONLY, k3d).empty(), !HasExtension("cl_khr_3d_image_writes"));

  std::array<cl_image_format, 2> room{};
  cl_uint count = 0;
  Ok(cl->clGetSupportedImageFormats(context, 0, k2d, 1, room.data(), &count));
  EXPECT_GE(count, 10U);
  EXPECT_TRUE(room[0].image_channel_order != 0 && room[1].image_channel_order == 0);
  Expect(CL_INVALID_VALUE, cl->clGetSupportedImageFormats(context, 0, k2d, 0, room.data(), &count));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         cl->clGetSupportedImageFormats(context, kUnknown, k2d, 0, nullptr, &count));
  Expect(CL_INVALID_VALUE,
         cl->clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_BUFFER, 0, nullptr, &count));
}

TEST_P(Images, ReportTheShapeOfTheirType) {
  // The sizes that a type does not use are ignored.
  const auto shape_of = [&](cl_mem_object_type type, size_t row_pitch, size_t slice_pitch,
                            void* host) {
    cl_image_desc desc = Describe(k3d, {5, 4, 3}, row_pitch, slice_pitch);
    desc.image_type = type;
    desc.image_array_size = 2;
    cl_mem image = NewImage(desc, host == nullptr ? 0 : CL_MEM_USE_HOST_PTR, host);
    ExpectInfo(image, CL_MEM_TYPE, type);
    ExpectInfo(image, CL_MEM_HOST_PTR, host);
    return ShapeOf(image);
  };
  EXPECT_EQ(shape_of(k1d, 0, 0, nullptr), (Shape{5, 0, 0, 0, 20, 0}));
  EXPECT_EQ(shape_of(k1dArray, 0, 0, nullptr), (Shape{5, 0, 0, 2, 20, 20}));
  EXPECT_EQ(shape_of(k2d, 0, 0, nullptr), (Shape{5, 4, 0, 0, 20, 0}));
  EXPECT_EQ(shape_of(k2dArray, 0, 0, nullptr), (Shape{5, 4, 0, 2, 20, 80}));
  EXPECT_EQ(shape_of(k3d, 0, 0, nullptr), (Shape{5, 4, 3, 0, 20, 80}));
  Bytes host(512);
  EXPECT_EQ(shape_of(k1dArray, 24, 48, host.data()), (Shape{5, 0, 0, 2, 24, 48}));
  EXPECT_EQ(shape_of(k2d, 24, 0, host.data()), (Shape{5, 4, 0, 0, 24, 0}));
  EXPECT_EQ(shape_of(k2dArray, 24, 0, host.data()), (Shape{5, 4, 0, 2, 24, 96}));
  EXPECT_EQ(shape_of(k3d, 24, 120, host.data()), (Shape{5, 4, 3, 0, 24, 120}));
}

TEST_P(Images, ReportHowTheyWereMade) {
  const cl_image_format format = {CL_RGBA, CL_HALF_FLOAT};
  const cl_image_desc desc = Describe(k2d, {3, 2});
  const cl_mem_properties none = 0;
  cl_mem image = Own(cl->clCreateImageWithProperties(context, &none, CL_MEM_READ_ONLY, &format,
                                                     &desc, nullptr, &error));
  ExpectInfo(image, CL_IMAGE_FORMAT, format);
  ExpectInfo<size_t>(image, CL_IMAGE_ELEMENT_SIZE, 8);
  ExpectInfo<cl_mem>(image, CL_IMAGE_BUFFER, nullptr);
  ExpectInfo<cl_uint>(image, CL_IMAGE_NUM_MIP_LEVELS, 0);
  ExpectInfo<cl_uint>(image, CL_IMAGE_NUM_SAMPLES, 0);
  ExpectInfo<cl_mem_flags>(image, CL_MEM_FLAGS, CL_MEM_READ_ONLY);
  ExpectList(image, CL_MEM_PROPERTIES, {none});
  EXPECT_GE(Info<size_t>(image, CL_MEM_SIZE), 48U);
  Expect(CL_INVALID_VALUE, cl->clGetImageInfo(image, kUnknown, 0, nullptr, nullptr));
  const cl_buffer_region region = {0, 4};
  Expect(CL_INVALID_MEM_OBJECT,
         cl->clCreateSubBuffer(image, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error));
}

TEST_P(Images, RefuseBadFormatsAndFlags) {
  const cl_image_desc desc = Describe(k2d, {2, 2});
  Bytes host(16);
  Expect(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
         cl->clCreateImage(context, 0, nullptr, &desc, nullptr, &error));
  Expect(OrPocl(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_OPERATION),
         Create(desc, 0, nullptr, {kUnknown, CL_FLOAT}));
  Expect(OrPocl(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_OPERATION),
         Create(desc, 0, nullptr, {CL_RGBA, kUnknown}));
  Expect(OrPocl(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_OPERATION),
         Create(desc, 0, nullptr, {CL_RGBA, CL_UNORM_SHORT_565}));
  ASSERT_FALSE(Supported(0, k2d).contains({CL_INTENSITY, CL_SIGNED_INT32}));
  Expect(OrPocl(CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_OPERATION),
         Create(desc, 0, nullptr, {CL_INTENSITY, CL_SIGNED_INT32}));
  Expect(CL_INVALID_VALUE, Create(desc, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY));
  Expect(CL_INVALID_HOST_PTR, Create(desc, CL_MEM_COPY_HOST_PTR));
  Expect(CL_INVALID_HOST_PTR, Create(desc, 0, host.data()));
  const cl_mem_properties unknown[] = {kUnknown, 1, 0};
  Expect(CL_INVALID_PROPERTY,
         cl->clCreateImageWithProperties(context, unknown, 0, &kRgba8, &desc, nullptr, &error));
}

TEST_P(Images, RefuseBadDescriptors) {
  constexpr cl_int kBad = CL_INVALID_IMAGE_DESCRIPTOR;
  Bytes host(256);
  Expect(kBad, cl->clCreateImage(context, 0, &kRgba8, nullptr, nullptr, &error));
  Expect(OrPocl(kBad, CL_INVALID_VALUE), Create(Describe(CL_MEM_OBJECT_BUFFER, {2, 2, 2})));
  Expect(OrPocl(kBad, CL_INVALID_MEM_OBJECT), Create(Describe(k1dBuffer, {2})));
  Expect(OrPocl(kBad, CL_INVALID_OPERATION), Create(Describe(k3d, {2, 2, 2}, 0, 0, NewBuffer(64))));
  Expect(OrPocl(kBad, CL_SUCCESS), Create(Describe(k2d, {2, 2}, 8)));
  Expect(OrPocl(kBad, CL_SUCCESS), Create(Describe(k3d, {2, 2, 2}, 0, 16)));
  Expect(OrPocl(kBad, CL_SUCCESS),
         Create(Describe(k2d, {2, 2}, 4), CL_MEM_COPY_HOST_PTR, host.data()));
  Expect(OrPocl(kBad, CL_INVALID_VALUE),
         Create(Describe(k2d, {2, 2}, 10), CL_MEM_COPY_HOST_PTR, host.data()));
  Expect(OrPocl(kBad, CL_SUCCESS),
         Create(Describe(k3d, {2, 2, 2}, 8, 8), CL_MEM_COPY_HOST_PTR, host.data()));
  Expect(OrPocl(kBad, CL_INVALID_VALUE),
         Create(Describe(k3d, {2, 2, 2}, 8, 20), CL_MEM_COPY_HOST_PTR, host.data()));
  if (!UnlessPocl("aborts on mipmaps and samples")) return;
  for (const auto field : {&cl_image_desc::num_mip_levels, &cl_image_desc::num_samples}) {
    cl_image_desc desc = Describe(k2d, {2, 2});
    desc.*field = 2;
    Expect(kBad, Create(desc));
  }
}

TEST_P(Images, ReachEachLimitAndNoFurther) {
  struct Limit {
    cl_mem_object_type type;
    size_t Xyz::* dimension;
    cl_device_info query;
  };
  for (const auto& [type, dimension, query] : {Limit{k1d, &Xyz::x, CL_DEVICE_IMAGE2D_MAX_WIDTH},
                                               {k1dArray, &Xyz::x, CL_DEVICE_IMAGE2D_MAX_WIDTH},
                                               {k1dArray, &Xyz::y, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE},
                                               {k2d, &Xyz::x, CL_DEVICE_IMAGE2D_MAX_WIDTH},
                                               {k2d, &Xyz::y, CL_DEVICE_IMAGE2D_MAX_HEIGHT},
                                               {k2dArray, &Xyz::y, CL_DEVICE_IMAGE2D_MAX_HEIGHT},
                                               {k2dArray, &Xyz::z, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE},
                                               {k3d, &Xyz::x, CL_DEVICE_IMAGE3D_MAX_WIDTH},
                                               {k3d, &Xyz::y, CL_DEVICE_IMAGE3D_MAX_HEIGHT},
                                               {k3d, &Xyz::z, CL_DEVICE_IMAGE3D_MAX_DEPTH}}) {
    SCOPED_TRACE(std::to_string(type) + " " + std::to_string(query));
    Xyz extent = {1, 1, 1};
    extent.*dimension = Info<size_t>(device, query);
    NewImage(Describe(type, extent));
    ++(extent.*dimension);
    Expect(OrPocl(CL_INVALID_IMAGE_SIZE, CL_INVALID_OPERATION), Create(Describe(type, extent)));
    extent.*dimension = 0;
    Expect(OrPocl(CL_INVALID_IMAGE_SIZE, CL_INVALID_BUFFER_SIZE), Create(Describe(type, extent)));
  }
}

TEST_P(Images, ComeFromTheCallsOfOpenCl11) {
  Bytes host = Ramp(32);
  cl_mem flat = Own(
      cl->clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &kRgba8, 1, 2, 8, host.data(), &error));
  ExpectInfo(flat, CL_MEM_TYPE, k2d);
  EXPECT_EQ(ReadImage(flat, {1, 2, 1}), (Bytes{1, 2, 3, 4, 9, 10, 11, 12}));
  cl_mem deep = Own(cl->clCreateImage3D(context, CL_MEM_COPY_HOST_PTR, &kRgba8, 1, 1, 2, 4, 16,
                                        host.data(), &error));
  ExpectInfo(deep, CL_MEM_TYPE, k3d);
  EXPECT_EQ(ReadImage(deep, {1, 1, 2}), (Bytes{1, 2, 3, 4, 17, 18, 19, 20}));

  Expect(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
         cl->clCreateImage2D(context, 0, nullptr, 1, 1, 0, nullptr, &error));
  Expect(CL_INVALID_HOST_PTR,
         cl->clCreateImage2D(context, 0, &kRgba8, 1, 1, 0, host.data(), &error));
  Expect(OrPocl(CL_INVALID_IMAGE_SIZE, CL_INVALID_BUFFER_SIZE),
         cl->clCreateImage2D(context, 0, &kRgba8, 0, 1, 0, nullptr, &error));
  Expect(OrPocl(CL_INVALID_IMAGE_SIZE, CL_SUCCESS),
         cl->clCreateImage2D(context, 0, &kRgba8, 1, 1, 4, nullptr, &error));
  Expect(OrPocl(CL_INVALID_IMAGE_SIZE, CL_SUCCESS),
         cl->clCreateImage3D(context, 0, &kRgba8, 2, 2, 1, 0, 0, nullptr, &error));
}

TEST_P(Images, ShareTheBytesOfABufferInOneDimension) {
  cl_mem buffer = BufferOf(Ramp(12), CL_MEM_READ_ONLY);
  Release(NewImage(Describe(k1dBuffer, {2}, 8, 0, buffer)));
  cl_mem image = NewImage(Describe(k1dBuffer, {2}, 0, 0, buffer));
  EXPECT_EQ(ShapeOf(image), (Shape{2, 0, 0, 0, 8, 0}));
  ExpectInfo(image, CL_IMAGE_BUFFER, buffer);
  ExpectInfo(image, CL_MEM_ASSOCIATED_MEMOBJECT, buffer);
  ExpectInfo<cl_mem_flags>(image, CL_MEM_FLAGS, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
  Ok(cl->clEnqueueWriteImage(queue, image, CL_TRUE, Xyz{1}, Xyz{1, 1, 1}, 0, 0, "\0\0\0",
                             NO_EVENTS));
  EXPECT_EQ(Read(buffer), (Bytes{1, 2, 3, 4, 0, 0, 0, 0, 9, 10, 11, 12}));

  Expect(OrPocl(CL_INVALID_MEM_OBJECT, CL_MEM_COPY_OVERLAP),
         cl->clEnqueueCopyImageToBuffer(queue, image, buffer, Xyz{}, Xyz{1, 1, 1}, 8, NO_EVENTS));
  Expect(OrPocl(CL_INVALID_MEM_OBJECT, CL_MEM_COPY_OVERLAP),
         cl->clEnqueueCopyBufferToImage(queue, buffer, image, 8, Xyz{}, Xyz{1, 1, 1}, NO_EVENTS));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         Create(Describe(k1dBuffer, {2}, 0, 0, buffer), CL_MEM_READ_WRITE));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         Create(Describe(k1dBuffer, {2}, 0, 0, buffer), CL_MEM_ALLOC_HOST_PTR));
  Expect(OrPocl(CL_INVALID_IMAGE_SIZE, CL_INVALID_MEM_OBJECT),
         Create(Describe(k1dBuffer, {4}, 0, 0, buffer)));
  Release(buffer);
  EXPECT_EQ(ReadImage(image, {1, 1, 1}), Ramp(4));
}

TEST_P(Images, ShareTheBytesOfABufferOrAnImageInTwoDimensionsIfTheDeviceCan) {
  const size_t pitch = 4 * Info<cl_uint>(device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
  if (pitch == 0) {
    Expect(CL_INVALID_OPERATION, Create(Describe(k2d, {1, 2}, 0, 0, NewBuffer(8))));
    Expect(CL_INVALID_OPERATION,
           Create(Describe(k2d, {1, 2}, 0, 0, NewImage(Describe(k2d, {1, 2})))));
    return;
  }
  cl_mem buffer = BufferOf(Bytes(2 * pitch));
  cl_mem image = NewImage(Describe(k2d, {1, 2}, pitch, 0, buffer));
  cl_mem view = NewImage(Describe(k2d, {1, 2}, pitch, 0, image));
  ExpectInfo(view, CL_MEM_ASSOCIATED_MEMOBJECT, image);
  Ok(cl->clEnqueueFillBuffer(queue, buffer, "\5", 1, pitch, 2, NO_EVENTS));
  EXPECT_EQ(ReadImage(image, {1, 2, 1}), (Bytes{0, 0, 0, 0, 5, 5, 0, 0}));
  EXPECT_EQ(ReadImage(view, {1, 2, 1}), (Bytes{0, 0, 0, 0, 5, 5, 0, 0}));

  Expect(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, Create(Describe(k2d, {1, 2}, pitch / 2, 0, buffer)));
  Expect(CL_INVALID_IMAGE_SIZE, Create(Describe(k2d, {1, 3}, pitch, 0, buffer)));
  Expect(CL_INVALID_IMAGE_DESCRIPTOR, Create(Describe(k2d, {1, 1}, pitch, 0, image)));
  Expect(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
         Create(Describe(k2d, {1, 2}, pitch, 0, image), 0, nullptr, {CL_RGBA, CL_UNORM_INT8}));
  Bytes host(pitch + 1);
  cl_mem misaligned =
      Own(cl->clCreateBuffer(context, CL_MEM_USE_HOST_PTR, pitch, &host[1], &error));
  Expect(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, Create(Describe(k2d, {1, 1}, pitch, 0, misaligned)));
}

class Samplers : public ImageTest {
 protected:
  cl_sampler Create(const std::vector<cl_sampler_properties>& properties) {
    return cl->clCreateSamplerWithProperties(context, properties.data(), &error);
  }
  void ExpectState(cl_sampler sampler, cl_bool normalized, cl_addressing_mode addressing,
                   cl_filter_mode filter) {
    ExpectInfo(sampler, CL_SAMPLER_NORMALIZED_COORDS, normalized);
    ExpectInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, addressing);
    ExpectInfo(sampler, CL_SAMPLER_FILTER_MODE, filter);
  }
};
CLRIG_INSTANTIATE_ON_BACKENDS(Samplers);

TEST_P(Samplers, ReportHowTheyWereMade) {
  for (const cl_addressing_mode mode : {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                        CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT}) {
    cl_sampler sampler = Own(cl->clCreateSampler(context, CL_TRUE, mode, CL_FILTER_LINEAR, &error));
    ExpectState(sampler, CL_TRUE, mode, CL_FILTER_LINEAR);
    ExpectList<cl_sampler_properties>(sampler, CL_SAMPLER_PROPERTIES, {});
  }
  cl_sampler sampler = Own(Create({CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0}));
  ExpectState(sampler, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
  ExpectList<cl_sampler_properties>(sampler, CL_SAMPLER_PROPERTIES,
                                    {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0});
  ExpectInfo(sampler, CL_SAMPLER_CONTEXT, context);
  Ok(cl->clRetainSampler(sampler));
  ExpectInfo<cl_uint>(sampler, CL_SAMPLER_REFERENCE_COUNT, 2);
  Ok(cl->clReleaseSampler(sampler));
  ExpectInfo<cl_uint>(sampler, CL_SAMPLER_REFERENCE_COUNT, 1);
  Expect(CL_INVALID_VALUE, cl->clGetSamplerInfo(sampler, kUnknown, 0, nullptr, nullptr));
  if (UnlessPocl("refuses a null list of properties"))
    ExpectState(Own(Create({})), CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
}

TEST_P(Samplers, RefuseBadProperties) {
  Expect(CL_INVALID_VALUE, Create({kUnknown, 0, 0}));
  for (const cl_sampler_properties name :
       {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE})
    Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS), Create({name, kUnknown, 0}));
  Expect(CL_INVALID_VALUE,
         Create({CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE, 0}));
  Expect(OrPocl(CL_INVALID_VALUE, CL_SUCCESS),
         cl->clCreateSampler(context, CL_TRUE, CL_FILTER_LINEAR, CL_ADDRESS_CLAMP, &error));
}

}  // namespace
}  // namespace clrig::contract
