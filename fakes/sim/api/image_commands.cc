// Reading, writing, copying and filling images.

#include <cstring>
#include <vector>

#include "clrig/fakes/model/pixel_codec.h"
#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/memory_rules.h"
#include "fakes/sim/api/new_command.h"

namespace clrig::internal::sim {
namespace {

void RequireNotItsBuffer(const Memory& image, const Memory& buffer) {
  Require(image.type != CL_MEM_OBJECT_IMAGE1D_BUFFER || image.parent.get() != &buffer,
          CL_INVALID_MEM_OBJECT, "the image was made from this very buffer");
}

std::vector<std::byte> FillPixel(const ImageLayout& layout, const void* fill_color) {
  Rgba color{};
  const bool is_depth = layout.format.image_channel_order == CL_DEPTH;
  std::memcpy(color.data(), fill_color, is_depth ? sizeof(float) : sizeof(color));
  std::vector<std::byte> pixel(layout.pixel_size);
  EncodePixel(layout.format, color, pixel.data());
  return pixel;
}

}  // namespace

cl_int Driver::clEnqueueReadImage(cl_command_queue queue, cl_mem raw, cl_bool blocking,
                                  const size_t* origin, const size_t* region, size_t row_pitch,
                                  size_t slice_pitch, void* ptr, cl_uint wait_count,
                                  const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_READ_IMAGE, queue, {wait_count, wait_list, event});
  const Memory& image = command.Image(raw);
  const Rect rect = ImageRect(image, origin, region);
  return command.SubmitRead(image, rect, ptr, HostRect(image.type, rect, row_pitch, slice_pitch),
                            blocking);
}

cl_int Driver::clEnqueueWriteImage(cl_command_queue queue, cl_mem raw, cl_bool blocking,
                                   const size_t* origin, const size_t* region, size_t row_pitch,
                                   size_t slice_pitch, const void* ptr, cl_uint wait_count,
                                   const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_WRITE_IMAGE, queue,
                     {wait_count, wait_list, event});
  const Memory& image = command.Image(raw);
  const Rect rect = ImageRect(image, origin, region);
  return command.SubmitWrite(ptr, HostRect(image.type, rect, row_pitch, slice_pitch), image, rect,
                             blocking);
}

cl_int Driver::clEnqueueFillImage(cl_command_queue queue, cl_mem raw, const void* color,
                                  const size_t* origin, const size_t* region, cl_uint wait_count,
                                  const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_FILL_IMAGE, queue, {wait_count, wait_list, event});
  const Memory& image = command.Image(raw);
  Require(color != nullptr, CL_INVALID_VALUE, "the colour is null");
  const Rect rect = ImageRect(image, origin, region);
  command.work().to = image.At(rect);
  return command.SubmitFill(FillPixel(image.image, color), image.data(), rect);
}

cl_int Driver::clEnqueueCopyImage(cl_command_queue queue, cl_mem from_raw, cl_mem to_raw,
                                  const size_t* from_origin, const size_t* to_origin,
                                  const size_t* region, cl_uint wait_count,
                                  const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_COPY_IMAGE, queue, {wait_count, wait_list, event});
  const Memory& from = command.Image(from_raw);
  const Memory& to = command.Image(to_raw);
  Require(SameFormat(from.image.format, to.image.format), CL_IMAGE_FORMAT_MISMATCH,
          "the images' formats differ");
  return command.SubmitCopy(from, ImageRect(from, from_origin, region), to,
                            ImageRect(to, to_origin, region));
}

cl_int Driver::clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                          const size_t* origin, const size_t* region, size_t offset,
                                          cl_uint wait_count, const cl_event* wait_list,
                                          cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_COPY_IMAGE_TO_BUFFER, queue,
                     {wait_count, wait_list, event});
  const Memory& image = command.Image(from);
  const Memory& buffer = command.Buffer(to);
  RequireNotItsBuffer(image, buffer);
  const Rect rect = ImageRect(image, origin, region);
  return command.SubmitCopy(image, rect, buffer, rect.PackedAt(offset));
}

cl_int Driver::clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem to,
                                          size_t offset, const size_t* origin, const size_t* region,
                                          cl_uint wait_count, const cl_event* wait_list,
                                          cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_COPY_BUFFER_TO_IMAGE, queue,
                     {wait_count, wait_list, event});
  const Memory& buffer = command.Buffer(from);
  const Memory& image = command.Image(to);
  RequireNotItsBuffer(image, buffer);
  const Rect rect = ImageRect(image, origin, region);
  return command.SubmitCopy(buffer, rect.PackedAt(offset), image, rect);
}

}  // namespace clrig::internal::sim
