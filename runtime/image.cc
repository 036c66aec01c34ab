#include "clrig/runtime/image.h"

#include <algorithm>

#include "clrig/runtime/internal/extent.h"
#include "clrig/runtime/internal/pixel_format.h"

namespace clrig {
namespace {

cl_image_desc Descriptor(const ImageShape& shape, const Pitches& pitches, cl_mem buffer) {
  cl_image_desc descriptor{};
  descriptor.image_type = shape.type;
  descriptor.image_width = shape.region.width;
  descriptor.image_row_pitch = pitches.row_bytes;
  descriptor.image_slice_pitch = pitches.slice_bytes;
  descriptor.buffer = buffer;
  if (shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    descriptor.image_array_size = shape.region.height;
  } else {
    descriptor.image_height = shape.region.height;
  }
  if (shape.type == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
    descriptor.image_array_size = shape.region.depth;
  } else {
    descriptor.image_depth = shape.region.depth;
  }
  return descriptor;
}

// A driver may read the padding after the last row when it creates an image, unlike in a transfer.
size_t SizeAtCreation(const ImageShape& shape, const Pitches& pitches, size_t pixel_size) {
  constexpr std::string_view kCall = "clCreateImage";
  const Region& region = shape.region;
  const size_t row =
      std::max(pitches.row_bytes, internal::Multiply(region.width, pixel_size, kCall));
  if (shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    return internal::Multiply(std::max(pitches.slice_bytes, row), region.height, kCall);
  const size_t slice = std::max(pitches.slice_bytes, internal::Multiply(row, region.height, kCall));
  return internal::Multiply(slice, region.depth, kCall);
}

}  // namespace

Image::Image(const Context& context, cl_image_format format, ImageShape shape, cl_mem_flags flags,
             const Source& source)
    : format_(format), shape_(shape), pixel_size_(internal::PixelSize(format)) {
  constexpr std::string_view kCall = "clCreateImage";
  if ((flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0) {
    internal::CheckHostSize(source.host.size(), SizeAtCreation(shape, source.pitches, pixel_size_),
                            kCall);
  }
  const cl_image_desc descriptor = Descriptor(shape, source.pitches, source.buffer);
  cl_mem image = internal::Create(
      kCall, [&] { return "an image of " + internal::Describe(shape.region) + " pixels"; },
      [&](cl_int* code) {
        return context.api().clCreateImage(context.get(), flags, &format, &descriptor,
                                           const_cast<std::byte*>(source.host.data()), code);
      });
  Memory::operator=({context.api(), image, Ownership::kAdopt});
  if (pixel_size_ == 0) pixel_size_ = ImageInfo<CL_IMAGE_ELEMENT_SIZE>();  // a vendor's format
}

Image::Image(Api& api, cl_mem raw, Ownership ownership)
    : Memory(api, raw, ownership),
      format_(ImageInfo<CL_IMAGE_FORMAT>()),
      shape_{.type = Info<CL_MEM_TYPE>()},
      pixel_size_(ImageInfo<CL_IMAGE_ELEMENT_SIZE>()) {
  Region& region = shape_.region;
  region.width = ImageInfo<CL_IMAGE_WIDTH>();
  region.height = std::max<size_t>(1, shape_.type == CL_MEM_OBJECT_IMAGE1D_ARRAY
                                          ? ImageInfo<CL_IMAGE_ARRAY_SIZE>()
                                          : ImageInfo<CL_IMAGE_HEIGHT>());
  region.depth = std::max<size_t>(1, shape_.type == CL_MEM_OBJECT_IMAGE2D_ARRAY
                                         ? ImageInfo<CL_IMAGE_ARRAY_SIZE>()
                                         : ImageInfo<CL_IMAGE_DEPTH>());
}

size_t Image::HostSize(const Region& region, const Pitches& pitches) const {
  constexpr std::string_view kCall = "clrig::Image::HostSize";
  // The layers of a 1D array are its rows, but the slice pitch separates them.
  const bool rows_are_layers =
      shape_.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && pitches.slice_bytes != 0;
  return internal::EndOf(
      {.row_length = rows_are_layers ? pitches.slice_bytes : pitches.row_bytes,
       .slice_length = pitches.slice_bytes},
      {internal::Multiply(region.width, pixel_size_, kCall), region.height, region.depth}, kCall);
}

Sampler::Sampler(const Context& context, const SamplerOptions& options)
    : Handle(context.api(),
             internal::Create("clCreateSampler", "a sampler",
                              [&](cl_int* code) {
                                return context.api().clCreateSampler(
                                    context.get(),
                                    options.normalized_coordinates ? CL_TRUE : CL_FALSE,
                                    options.addressing, options.filter, code);
                              }),
             Ownership::kAdopt) {}

}  // namespace clrig
