// Images.

#include <algorithm>
#include <utility>

#include "clrig/fakes/base/mutex.h"
#include "clrig/runtime/internal/pixel_format.h"
#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/memory_rules.h"

namespace clrig::internal::sim {
namespace {

std::array<size_t, 3> ExtentOf(const cl_image_desc& desc) {
  switch (desc.image_type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return {desc.image_width, desc.image_array_size, 1};
    case CL_MEM_OBJECT_IMAGE2D:
      return {desc.image_width, desc.image_height, 1};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return {desc.image_width, desc.image_height, desc.image_array_size};
    case CL_MEM_OBJECT_IMAGE3D:
      return {desc.image_width, desc.image_height, desc.image_depth};
    default:
      return {desc.image_width, 1, 1};
  }
}

// Sets the image's pitches and size. `code` is for a bad pitch.
void LayOut(Memory& image, const cl_image_desc& desc, bool may_have_pitches, cl_int code) {
  ImageLayout& layout = image.image;
  const size_t slice_pitch = HasSlices(image.type) ? desc.image_slice_pitch : 0;
  Require(may_have_pitches || (desc.image_row_pitch == 0 && slice_pitch == 0), code,
          "the pitches must be 0 without a host pointer");
  const size_t row_bytes = Product(layout.extent[0], layout.pixel_size, CL_INVALID_IMAGE_SIZE);
  const size_t row_pitch = desc.image_row_pitch == 0 ? row_bytes : desc.image_row_pitch;
  Require(row_pitch >= row_bytes && row_pitch % layout.pixel_size == 0, code,
          "the row pitch must be a whole number of pixels that holds a row");

  const bool rows_are_slices = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const size_t least = Product(row_pitch, rows_are_slices ? 1 : layout.extent[1], code);
  Require(slice_pitch == 0 || (slice_pitch >= least && slice_pitch % row_pitch == 0), code,
          "the slice pitch must be a whole number of rows that holds a slice");
  image.image_row_pitch = row_pitch;
  layout.row_step = rows_are_slices ? std::max(slice_pitch, least) : row_pitch;
  layout.slice_step = rows_are_slices ? Product(layout.row_step, layout.extent[1], code)
                                      : std::max(slice_pitch, least);
  image.size = Product(layout.slice_step, layout.extent[2], code);
}

void RequireFitsBuffer(const Memory& image, const Memory& buffer) {
  Require(buffer.IsBuffer(), CL_INVALID_IMAGE_DESCRIPTOR,
          "the image cannot be made from another image");
  if (image.type == CL_MEM_OBJECT_IMAGE2D) {
    size_t pitch_alignment = 1;
    size_t base_alignment = 1;
    for (const auto& device : image.context->devices) {
      pitch_alignment =
          std::max<size_t>(pitch_alignment, device->profile.Get<CL_DEVICE_IMAGE_PITCH_ALIGNMENT>());
      base_alignment = std::max<size_t>(
          base_alignment, device->profile.Get<CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT>());
    }
    const size_t pixel = image.image.pixel_size;
    Require(image.image_row_pitch % (pitch_alignment * pixel) == 0,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the row pitch is not a multiple of CL_DEVICE_IMAGE_PITCH_ALIGNMENT pixels");
    Require(reinterpret_cast<uintptr_t>(buffer.host) % (base_alignment * pixel) == 0,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the buffer's host pointer is not aligned to CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT "
            "pixels");
  }
  Require(image.size <= buffer.size, CL_INVALID_IMAGE_SIZE, "the image is larger than its buffer");
}

bool CanView(cl_image_format view, cl_image_format viewed) {
  const auto is = [&](cl_channel_order one, cl_channel_order other) {
    return view.image_channel_order == one && viewed.image_channel_order == other;
  };
  const auto are = [&](cl_channel_order one, cl_channel_order other) {
    return is(one, other) || is(other, one);
  };
  return view.image_channel_data_type == viewed.image_channel_data_type &&
         (view.image_channel_order == viewed.image_channel_order || is(CL_DEPTH, CL_R) ||
          are(CL_sRGBA, CL_RGBA) || are(CL_sBGRA, CL_BGRA) || are(CL_sRGB, CL_RGB) ||
          are(CL_sRGBx, CL_RGBx));
}

void ViewImage(Memory& image, const Memory& parent, const cl_image_desc& desc) {
  Require(parent.type == CL_MEM_OBJECT_IMAGE2D && image.image.extent == parent.image.extent &&
              (desc.image_row_pitch == 0 || desc.image_row_pitch == parent.image_row_pitch),
          CL_INVALID_IMAGE_DESCRIPTOR,
          "the descriptor differs from that of the image that it views");
  const cl_image_format format = image.image.format;
  Require(CanView(format, parent.image.format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "the format does not go with that of the image that it views");
  image.image = parent.image;
  image.image.format = format;
  image.image_row_pitch = parent.image_row_pitch;
  image.size = parent.size;
}

// The calls of OpenCL 1.1 have no code for a bad descriptor, and use `descriptor_code` instead.
cl_mem CreateImage(Driver& driver, const std::shared_ptr<Memory>& image,
                   const cl_image_format* format, const cl_image_desc* desc, void* host_ptr,
                   cl_int descriptor_code) CLRIG_REQUIRES(driver.mutex) {
  const Context& context = *image->context;
  Require(context.AnyDevice(&Device::HasImages), CL_INVALID_OPERATION,
          "no device of the context has images");
  Require(format != nullptr && PixelSize(*format) != 0, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "there is no such image format");
  Require(desc != nullptr && IsImageType(desc->image_type), descriptor_code,
          "there is no such image type");
  Require(desc->num_mip_levels == 0 && desc->num_samples == 0, descriptor_code,
          "an image has no mipmaps and no samples");
  const cl_mem_object_type type = image->type = desc->image_type;
  image->image = {*format, PixelSize(*format), ExtentOf(*desc)};
  const auto& extent = image->image.extent;
  Require(std::ranges::count(extent, 0) == 0 && context.AnyDevice([&](const Device& device) {
    return ImageFits(device, type, extent);
  }),
          CL_INVALID_IMAGE_SIZE,
          "a size of the image is 0, or exceeds the device's CL_DEVICE_IMAGE* limit");
  Require(context.AnyDevice([&](const Device& device) { return HasFormat(device, *image); }),
          CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "no device has the format for this type of image; see clGetSupportedImageFormats");

  if (desc->buffer == nullptr && type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    LayOut(*image, *desc, host_ptr != nullptr, descriptor_code);
    Require(
        context.AnyDevice([&](const Device& device) { return device.CanAllocate(image->size); }),
        CL_MEM_OBJECT_ALLOCATION_FAILURE, "the image exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    Allocate(driver, *image, host_ptr, WholeRect(*image));
    return PublishAllocated(driver, image);
  }
  Require(type == CL_MEM_OBJECT_IMAGE1D_BUFFER || type == CL_MEM_OBJECT_IMAGE2D, descriptor_code,
          "this type of image cannot be made from a memory object");
  auto parent = driver.objects.Get<Memory>(desc->buffer, descriptor_code);
  Require(parent->context == image->context, CL_INVALID_CONTEXT,
          "the memory object belongs to another context");
  Require(type != CL_MEM_OBJECT_IMAGE2D || context.AnyDevice([](const Device& device) {
    return device.profile.HasExtension("cl_khr_image2d_from_buffer");
  }),
          CL_INVALID_OPERATION, "no device of the context has cl_khr_image2d_from_buffer");
  if (type == CL_MEM_OBJECT_IMAGE2D && !parent->IsBuffer()) {
    ViewImage(*image, *parent, *desc);
  } else {
    // The specification wants no pitch for a 1-D image, but Khronos' tests give it one.
    LayOut(*image, *desc, /*may_have_pitches=*/true, descriptor_code);
    RequireFitsBuffer(*image, *parent);
  }
  Derive(*image, std::move(parent), 0);
  return driver.objects.Publish(image);
}

cl_image_desc OldDescriptor(cl_mem_object_type type, const std::array<size_t, 3>& extent,
                            size_t row_pitch, size_t slice_pitch) {
  cl_image_desc desc{};
  desc.image_type = type;
  desc.image_width = extent[0];
  desc.image_height = extent[1];
  desc.image_depth = extent[2];
  desc.image_row_pitch = row_pitch;
  desc.image_slice_pitch = slice_pitch;
  return desc;
}

}  // namespace

cl_mem Driver::clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                           cl_mem_flags flags, const cl_image_format* format,
                                           const cl_image_desc* desc, void* host_ptr,
                                           cl_int* /*errcode_ret*/) {
  return CreateImage(*this, NewMemory(*this, context, properties, flags, host_ptr), format, desc,
                     host_ptr, CL_INVALID_IMAGE_DESCRIPTOR);
}

cl_mem Driver::clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                             const cl_image_desc* desc, void* host_ptr, cl_int* errcode_ret) {
  return clCreateImageWithProperties(context, nullptr, flags, format, desc, host_ptr, errcode_ret);
}

cl_mem Driver::clCreateImage2D(cl_context context, cl_mem_flags flags,
                               const cl_image_format* format, size_t width, size_t height,
                               size_t row_pitch, void* host_ptr, cl_int* /*errcode_ret*/) {
  const cl_image_desc desc = OldDescriptor(CL_MEM_OBJECT_IMAGE2D, {width, height, 0}, row_pitch, 0);
  return CreateImage(*this, NewMemory(*this, context, nullptr, flags, host_ptr), format, &desc,
                     host_ptr, CL_INVALID_IMAGE_SIZE);
}

cl_mem Driver::clCreateImage3D(cl_context context, cl_mem_flags flags,
                               const cl_image_format* format, size_t width, size_t height,
                               size_t depth, size_t row_pitch, size_t slice_pitch, void* host_ptr,
                               cl_int* /*errcode_ret*/) {
  // This call alone refuses a depth of 1.
  const cl_image_desc desc = OldDescriptor(
      CL_MEM_OBJECT_IMAGE3D, {width, height, depth == 1 ? 0 : depth}, row_pitch, slice_pitch);
  return CreateImage(*this, NewMemory(*this, context, nullptr, flags, host_ptr), format, &desc,
                     host_ptr, CL_INVALID_IMAGE_SIZE);
}

cl_int Driver::clGetSupportedImageFormats(cl_context raw, cl_mem_flags flags,
                                          cl_mem_object_type type, cl_uint capacity,
                                          cl_image_format* formats, cl_uint* count) {
  const auto context = objects.Get<Context>(raw);
  RequireValidFlags(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE});
  Require(IsImageType(type), CL_INVALID_VALUE, "there is no such image type");
  Require(capacity > 0 || formats == nullptr, CL_INVALID_VALUE, "the list has room for no entry");
  std::vector<cl_image_format> found;
  for (const auto& device : context->devices) {
    for (const cl_image_format& format : device->profile.ImageFormats(type, flags)) {
      const bool listed = std::ranges::any_of(
          found, [&](const cl_image_format& other) { return SameFormat(format, other); });
      if (!listed) found.push_back(format);
    }
  }
  if (formats != nullptr)
    std::copy_n(found.begin(), std::min<size_t>(capacity, found.size()), formats);
  SetIfAsked(count, static_cast<cl_uint>(found.size()));
  return CL_SUCCESS;
}

cl_int Driver::clGetImageInfo(cl_mem raw, cl_image_info parameter, size_t size, void* value,
                              size_t* size_ret) {
  const auto image = objects.Get<Memory>(raw);
  Require(!image->IsBuffer(), CL_INVALID_MEM_OBJECT, "a buffer stands where an image must");
  const Reply reply{size, value, size_ret};
  const ImageLayout& layout = image->image;
  const bool is_1d_array = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const bool is_2d_array = image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const bool is_3d = image->type == CL_MEM_OBJECT_IMAGE3D;
  switch (parameter) {
    case CL_IMAGE_FORMAT:
      return reply.Value<cl_image_format>(layout.format);
    case CL_IMAGE_ELEMENT_SIZE:
      return reply.Value<size_t>(layout.pixel_size);
    case CL_IMAGE_ROW_PITCH:
      return reply.Value<size_t>(image->image_row_pitch);
    case CL_IMAGE_SLICE_PITCH:
      if (is_1d_array) return reply.Value<size_t>(layout.row_step);
      return reply.Value<size_t>(HasSlices(image->type) ? layout.slice_step : 0);
    case CL_IMAGE_WIDTH:
      return reply.Value<size_t>(layout.extent[0]);
    case CL_IMAGE_HEIGHT:
      return reply.Value<size_t>(
          image->type == CL_MEM_OBJECT_IMAGE2D || is_2d_array || is_3d ? layout.extent[1] : 0);
    case CL_IMAGE_DEPTH:
      return reply.Value<size_t>(is_3d ? layout.extent[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
      if (is_1d_array) return reply.Value<size_t>(layout.extent[1]);
      return reply.Value<size_t>(is_2d_array ? layout.extent[2] : 0);
    case CL_IMAGE_BUFFER:
      return reply.Value<cl_mem>(image->parent && image->parent->IsBuffer() ? image->parent->Lend()
                                                                            : nullptr);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
      return reply.Value<cl_uint>(0);
    default:
      RefuseQuery(parameter);
  }
}

}  // namespace clrig::internal::sim
