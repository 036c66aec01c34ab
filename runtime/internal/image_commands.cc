#include <string>

#include "clrig/runtime/internal/enqueue.h"
#include "clrig/runtime/internal/extent.h"
#include "clrig/runtime/internal/queue_commands.h"

namespace clrig::internal {
namespace {

auto Subject(const Box& box) {
  return [&box] {
    return Describe(box.region) + " pixels at (" + std::to_string(box.origin.x) + ", " +
           std::to_string(box.origin.y) + ", " + std::to_string(box.origin.z) + ")";
  };
}

void CheckBufferSize(BufferBytes buffer, const Image& image, const Box& box,
                     std::string_view call) {
  const size_t needed = image.HostSize(box.region);
  if (buffer.size >= needed) return;
  throw Error(call, CL_INVALID_VALUE,
              Subject(box)() + " take " + Count(needed, "byte") + ", and the buffer has " +
                  std::to_string(buffer.size));
}

std::string_view ColorTypeOf(const cl_image_format& format) {
  switch (format.image_channel_data_type) {
    case CL_SIGNED_INT8:
    case CL_SIGNED_INT16:
    case CL_SIGNED_INT32:
      return kColorType<cl_int>;
    case CL_UNSIGNED_INT8:
    case CL_UNSIGNED_INT16:
    case CL_UNSIGNED_INT32:
      return kColorType<cl_uint>;
    default:
      return kColorType<cl_float>;
  }
}

}  // namespace

Transfer QueueCommands::ReadImage(const Image& from, const Box& box, std::span<std::byte> to,
                                  const Pitches& pitches) const {
  constexpr std::string_view kCall = "clEnqueueReadImage";
  CheckHostSize(to.size(), from.HostSize(box.region, pitches), kCall);
  return EnqueueTransfer(api_, kCall, Subject(box), blocking_, sync_, [&](auto... events) {
    return api_.clEnqueueReadImage(queue_.get(), from.get(), blocking_, AsArray(box.origin).data(),
                                   AsArray(box.region).data(), pitches.row_bytes,
                                   pitches.slice_bytes, to.data(), events...);
  });
}

Transfer QueueCommands::WriteImage(const Image& to, const Box& box, std::span<const std::byte> from,
                                   const Pitches& pitches) const {
  constexpr std::string_view kCall = "clEnqueueWriteImage";
  CheckHostSize(from.size(), to.HostSize(box.region, pitches), kCall);
  return EnqueueTransfer(api_, kCall, Subject(box), blocking_, sync_, [&](auto... events) {
    return api_.clEnqueueWriteImage(queue_.get(), to.get(), blocking_, AsArray(box.origin).data(),
                                    AsArray(box.region).data(), pitches.row_bytes,
                                    pitches.slice_bytes, from.data(), events...);
  });
}

void QueueCommands::CopyImage(const Image& from, const Box& box, const Image& to,
                              const Origin& origin) const {
  Enqueue(api_, "clEnqueueCopyImage", Subject(box), sync_, [&](auto... events) {
    return api_.clEnqueueCopyImage(queue_.get(), from.get(), to.get(), AsArray(box.origin).data(),
                                   AsArray(origin).data(), AsArray(box.region).data(), events...);
  });
}

void QueueCommands::FillImage(const Image& to, const Box& box, const void* color,
                              std::string_view color_type) const {
  constexpr std::string_view kCall = "clEnqueueFillImage";
  if (const std::string_view needed = ColorTypeOf(to.format()); color_type != needed) {
    throw Error(kCall, CL_INVALID_VALUE,
                "the image's format needs a color of " + std::string(needed) + ", not of " +
                    std::string(color_type));
  }
  Enqueue(api_, kCall, Subject(box), sync_, [&](auto... events) {
    return api_.clEnqueueFillImage(queue_.get(), to.get(), color, AsArray(box.origin).data(),
                                   AsArray(box.region).data(), events...);
  });
}

void QueueCommands::CopyImageToBuffer(const Image& from, const Box& box, BufferBytes to) const {
  constexpr std::string_view kCall = "clEnqueueCopyImageToBuffer";
  CheckBufferSize(to, from, box, kCall);
  Enqueue(api_, kCall, Subject(box), sync_, [&](auto... events) {
    return api_.clEnqueueCopyImageToBuffer(queue_.get(), from.get(), to.buffer,
                                           AsArray(box.origin).data(), AsArray(box.region).data(),
                                           to.offset, events...);
  });
}

void QueueCommands::CopyBufferToImage(BufferBytes from, const Image& to, const Box& box) const {
  constexpr std::string_view kCall = "clEnqueueCopyBufferToImage";
  CheckBufferSize(from, to, box, kCall);
  Enqueue(api_, kCall, Subject(box), sync_, [&](auto... events) {
    return api_.clEnqueueCopyBufferToImage(queue_.get(), from.buffer, to.get(), from.offset,
                                           AsArray(box.origin).data(), AsArray(box.region).data(),
                                           events...);
  });
}

std::pair<MappedBytes, Pitches> QueueCommands::MapImage(const Image& image, const Box& box,
                                                        MapAccess access, size_t pixel_size) const {
  constexpr std::string_view kCall = "clEnqueueMapImage";
  if (pixel_size != image.pixel_size()) {
    throw Error(kCall, CL_INVALID_VALUE,
                "the image's pixels have " + Count(image.pixel_size(), "byte") +
                    ", and the pixel type " + std::to_string(pixel_size));
  }
  Pitches pitches;
  MappedBytes bytes =
      EnqueueMap(queue_, image.get(), kCall, Subject(box), blocking_, sync_,
                 [&](cl_uint count, const cl_event* list, cl_event* event, void** pointer) {
                   cl_int code = CL_SUCCESS;
                   *pointer = api_.clEnqueueMapImage(
                       queue_.get(), image.get(), blocking_, static_cast<cl_map_flags>(access),
                       AsArray(box.origin).data(), AsArray(box.region).data(), &pitches.row_bytes,
                       &pitches.slice_bytes, count, list, event, &code);
                   return code;
                 });
  // The layers of a 1D array are its rows, but the slice pitch separates them.
  if (image.shape().type == CL_MEM_OBJECT_IMAGE1D_ARRAY) pitches.row_bytes = pitches.slice_bytes;
  return {std::move(bytes), pitches};
}

}  // namespace clrig::internal
