// The bytes that each transfer touches.

#include <span>

#include "clrig/fakes/model/regions.h"
#include "fakes/check/calls/call_decoder.h"
#include "fakes/check/calls/new_command.h"
#include "fakes/check/rules/alignment.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

using enum Use;

Use Opposite(Use use) { return use == kRead ? kWrite : kRead; }

// Each is for a transfer between the host and an object, which it uses in this way.
void Transfer(const NewCommand& command, Use use, cl_mem buffer, const Rect& rect,
              const void* pointer, const Rect& host_rect) {
  command.Touch(use, buffer, rect);
  command.TouchHost(Opposite(use), pointer, host_rect);
}

void TransferPixels(const NewCommand& command, Use use, cl_mem image, const size_t* origin,
                    const size_t* region, const void* pointer, size_t row_pitch,
                    size_t slice_pitch) {
  const Rect rect = command.TouchPixels(use, image, origin, region);
  CheckPixelAlignment(*command.Find(image), AddressOf(pointer), command.state().reporter);
  command.TouchHost(Opposite(use), pointer,
                    HostRect(command.Find(image)->memory_type, rect, row_pitch, slice_pitch));
}

Command::Kind MigrationKind(cl_mem_migration_flags flags) {
  return (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0 ? Command::Kind::kMigrationToHost
                                                   : Command::Kind::kMigration;
}

void Migrate(const NewCommand& command, cl_uint count, const cl_mem* list, bool discards) {
  for (cl_mem raw : std::span(list, list == nullptr ? 0 : count)) {
    const std::shared_ptr<Memory> memory = command.Find(raw);
    if (memory->copies != Copies::kCoherent) command.TouchAll(discards ? kWrite : kRead, memory);
  }
}

}  // namespace

cl_int CallDecoder::clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                        size_t offset, size_t size, void* ptr, cl_uint waits,
                                        const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking);
  return command.Submit(
      [&] { Transfer(command, kRead, buffer, Rect::Run(offset, size), ptr, Rect::Run(0, size)); },
      [&] {
        return target().clEnqueueReadBuffer(queue, buffer, blocking, offset, size, ptr, waits,
                                            wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                         size_t offset, size_t size, const void* ptr, cl_uint waits,
                                         const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking);
  return command.Submit(
      [&] { Transfer(command, kWrite, buffer, Rect::Run(offset, size), ptr, Rect::Run(0, size)); },
      [&] {
        return target().clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, ptr, waits,
                                             wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                        size_t from_offset, size_t to_offset, size_t size,
                                        cl_uint waits, const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  return command.Submit(
      [&] {
        command.Touch(kRead, from, Rect::Run(from_offset, size));
        command.Touch(kWrite, to, Rect::Run(to_offset, size));
      },
      [&] {
        return target().clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, waits,
                                            wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                                        size_t pattern_size, size_t offset, size_t size,
                                        cl_uint waits, const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  return command.Submit([&] { command.Touch(kWrite, buffer, Rect::Run(offset, size)); },
                        [&] {
                          return target().clEnqueueFillBuffer(queue, buffer, pattern, pattern_size,
                                                              offset, size, waits, wait_list,
                                                              event);
                        });
}

cl_int CallDecoder::clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                            const size_t* origin, const size_t* host_origin,
                                            const size_t* region, size_t row_pitch,
                                            size_t slice_pitch, size_t host_row_pitch,
                                            size_t host_slice_pitch, void* ptr, cl_uint waits,
                                            const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking);
  return command.Submit(
      [&] {
        Transfer(command, kRead, buffer, RectOf(origin, region, row_pitch, slice_pitch), ptr,
                 RectOf(host_origin, region, host_row_pitch, host_slice_pitch));
      },
      [&] {
        return target().clEnqueueReadBufferRect(queue, buffer, blocking, origin, host_origin,
                                                region, row_pitch, slice_pitch, host_row_pitch,
                                                host_slice_pitch, ptr, waits, wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer,
                                             cl_bool blocking, const size_t* origin,
                                             const size_t* host_origin, const size_t* region,
                                             size_t row_pitch, size_t slice_pitch,
                                             size_t host_row_pitch, size_t host_slice_pitch,
                                             const void* ptr, cl_uint waits,
                                             const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking);
  command.command().stays_on_host = true;
  return command.Submit(
      [&] {
        Transfer(command, kWrite, buffer, RectOf(origin, region, row_pitch, slice_pitch), ptr,
                 RectOf(host_origin, region, host_row_pitch, host_slice_pitch));
      },
      [&] {
        return target().clEnqueueWriteBufferRect(queue, buffer, blocking, origin, host_origin,
                                                 region, row_pitch, slice_pitch, host_row_pitch,
                                                 host_slice_pitch, ptr, waits, wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                                            const size_t* from_origin, const size_t* to_origin,
                                            const size_t* region, size_t from_row_pitch,
                                            size_t from_slice_pitch, size_t to_row_pitch,
                                            size_t to_slice_pitch, cl_uint waits,
                                            const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  command.command().stays_on_host = true;
  return command.Submit(
      [&] {
        command.Touch(kRead, from, RectOf(from_origin, region, from_row_pitch, from_slice_pitch));
        command.Touch(kWrite, to, RectOf(to_origin, region, to_row_pitch, to_slice_pitch));
      },
      [&] {
        return target().clEnqueueCopyBufferRect(queue, from, to, from_origin, to_origin, region,
                                                from_row_pitch, from_slice_pitch, to_row_pitch,
                                                to_slice_pitch, waits, wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                       const size_t* origin, const size_t* region, size_t row_pitch,
                                       size_t slice_pitch, void* ptr, cl_uint waits,
                                       const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking);
  return command.Submit(
      [&] { TransferPixels(command, kRead, image, origin, region, ptr, row_pitch, slice_pitch); },
      [&] {
        return target().clEnqueueReadImage(queue, image, blocking, origin, region, row_pitch,
                                           slice_pitch, ptr, waits, wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                        const size_t* origin, const size_t* region,
                                        size_t row_pitch, size_t slice_pitch, const void* ptr,
                                        cl_uint waits, const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking);
  return command.Submit(
      [&] { TransferPixels(command, kWrite, image, origin, region, ptr, row_pitch, slice_pitch); },
      [&] {
        return target().clEnqueueWriteImage(queue, image, blocking, origin, region, row_pitch,
                                            slice_pitch, ptr, waits, wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* color,
                                       const size_t* origin, const size_t* region, cl_uint waits,
                                       const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  return command.Submit([&] { command.TouchPixels(kWrite, image, origin, region); },
                        [&] {
                          return target().clEnqueueFillImage(queue, image, color, origin, region,
                                                             waits, wait_list, event);
                        });
}

cl_int CallDecoder::clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to,
                                       const size_t* from_origin, const size_t* to_origin,
                                       const size_t* region, cl_uint waits,
                                       const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  return command.Submit(
      [&] {
        command.TouchPixels(kRead, from, from_origin, region);
        command.TouchPixels(kWrite, to, to_origin, region);
      },
      [&] {
        return target().clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region, waits,
                                           wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                               const size_t* origin, const size_t* region,
                                               size_t offset, cl_uint waits,
                                               const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  return command.Submit(
      [&] {
        command.Touch(
            kWrite, buffer,
            Rect::Run(offset, command.TouchPixels(kRead, image, origin, region).ByteCount()));
      },
      [&] {
        return target().clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, offset,
                                                   waits, wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                               size_t offset, const size_t* origin,
                                               const size_t* region, cl_uint waits,
                                               const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event});
  return command.Submit(
      [&] {
        command.Touch(
            kRead, buffer,
            Rect::Run(offset, command.TouchPixels(kWrite, image, origin, region).ByteCount()));
      },
      [&] {
        return target().clEnqueueCopyBufferToImage(queue, buffer, image, offset, origin, region,
                                                   waits, wait_list, event);
      });
}

cl_int CallDecoder::clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count,
                                               const cl_mem* list, cl_mem_migration_flags flags,
                                               cl_uint waits, const cl_event* wait_list,
                                               cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, CL_FALSE, MigrationKind(flags));
  return command.Submit(
      [&] {
        Migrate(command, count, list, (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0);
      },
      [&] {
        return target().clEnqueueMigrateMemObjects(queue, count, list, flags, waits, wait_list,
                                                   event);
      });
}

cl_int CallDecoder::clEnqueueMigrateMemObjectEXT(cl_command_queue queue, cl_uint count,
                                                 const cl_mem* list,
                                                 cl_mem_migration_flags_ext flags, cl_uint waits,
                                                 const cl_event* wait_list, cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, CL_FALSE, MigrationKind(flags));
  return command.Submit([&] { Migrate(command, count, list, /*discards=*/false); },
                        [&] {
                          return target().clEnqueueMigrateMemObjectEXT(queue, count, list, flags,
                                                                       waits, wait_list, event);
                        });
}

}  // namespace clrig::internal::check
