// Reading, writing, copying and filling buffers and rectangles in them.

#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/memory_rules.h"
#include "fakes/sim/api/new_command.h"

namespace clrig::internal::sim {
namespace {

cl_int SubmitBufferCopy(NewCommand& command, cl_mem from_raw, const Rect& from_rect, cl_mem to_raw,
                        const Rect& to_rect) {
  const Memory& from = command.Buffer(from_raw);
  const Memory& to = command.Buffer(to_raw);
  return command.SubmitCopy(from, from_rect, to, to_rect);
}

}  // namespace

cl_int Driver::clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                   size_t offset, size_t size, void* ptr, cl_uint wait_count,
                                   const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_READ_BUFFER, queue,
                     {wait_count, wait_list, event});
  return command.SubmitRead(command.Buffer(buffer), Rect::Run(offset, size), ptr,
                            Rect::Run(0, size), blocking);
}

cl_int Driver::clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                    size_t offset, size_t size, const void* ptr, cl_uint wait_count,
                                    const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_WRITE_BUFFER, queue,
                     {wait_count, wait_list, event});
  return command.SubmitWrite(ptr, Rect::Run(0, size), command.Buffer(buffer),
                             Rect::Run(offset, size), blocking);
}

cl_int Driver::clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                   size_t from_offset, size_t to_offset, size_t size,
                                   cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_COPY_BUFFER, queue,
                     {wait_count, wait_list, event});
  return SubmitBufferCopy(command, from, Rect::Run(from_offset, size), to,
                          Rect::Run(to_offset, size));
}

cl_int Driver::clEnqueueFillBuffer(cl_command_queue queue, cl_mem raw, const void* pattern,
                                   size_t pattern_size, size_t offset, size_t size,
                                   cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_FILL_BUFFER, queue,
                     {wait_count, wait_list, event});
  const Memory& buffer = command.Buffer(raw);
  RequireInside(buffer, Rect::Run(offset, size));
  const Rect rect = Rect::Run(offset, size);
  command.Syncs(Sync::Kind::kWriteThrough, buffer, rect);
  command.work().to = buffer.HostAt(rect);
  return command.SubmitFill(FillPattern(pattern, pattern_size, offset, size), buffer.HostData(),
                            rect);
}

cl_int Driver::clEnqueueReadBufferRect(cl_command_queue queue, cl_mem raw, cl_bool blocking,
                                       const size_t* buffer_origin, const size_t* host_origin,
                                       const size_t* region, size_t buffer_row_pitch,
                                       size_t buffer_slice_pitch, size_t host_row_pitch,
                                       size_t host_slice_pitch, void* ptr, cl_uint wait_count,
                                       const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_READ_BUFFER_RECT, queue,
                     {wait_count, wait_list, event});
  const Memory& buffer = command.Buffer(raw);
  return command.SubmitRead(
      buffer, RectOf(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch), ptr,
      RectOf(host_origin, region, host_row_pitch, host_slice_pitch), blocking);
}

cl_int Driver::clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem raw, cl_bool blocking,
                                        const size_t* buffer_origin, const size_t* host_origin,
                                        const size_t* region, size_t buffer_row_pitch,
                                        size_t buffer_slice_pitch, size_t host_row_pitch,
                                        size_t host_slice_pitch, const void* ptr,
                                        cl_uint wait_count, const cl_event* wait_list,
                                        cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_WRITE_BUFFER_RECT, queue,
                     {wait_count, wait_list, event});
  const Memory& buffer = command.Buffer(raw);
  return command.SubmitWrite(
      ptr, RectOf(host_origin, region, host_row_pitch, host_slice_pitch), buffer,
      RectOf(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch), blocking);
}

cl_int Driver::clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                                       const size_t* from_origin, const size_t* to_origin,
                                       const size_t* region, size_t from_row_pitch,
                                       size_t from_slice_pitch, size_t to_row_pitch,
                                       size_t to_slice_pitch, cl_uint wait_count,
                                       const cl_event* wait_list, cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_COPY_BUFFER_RECT, queue,
                     {wait_count, wait_list, event});
  const Rect from_rect = RectOf(from_origin, region, from_row_pitch, from_slice_pitch);
  const Rect to_rect = RectOf(to_origin, region, to_row_pitch, to_slice_pitch);
  Require(from != to || (from_rect.row_step == to_rect.row_step &&
                         from_rect.slice_step == to_rect.slice_step),
          CL_INVALID_VALUE, "a copy within one buffer needs equal pitches");
  return SubmitBufferCopy(command, from, from_rect, to, to_rect);
}

}  // namespace clrig::internal::sim
