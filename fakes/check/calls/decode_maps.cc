// Mapping buffers and images.

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/model/regions.h"
#include "fakes/check/calls/call_decoder.h"
#include "fakes/check/calls/new_command.h"
#include "fakes/check/state/host_bytes.h"

namespace clrig::internal::check {
namespace {

struct Pitches {
  const size_t* row = nullptr;
  const size_t* slice = nullptr;
};

Rect HostRectOf(const Memory& memory, const Rect& rect, Pitches pitches) {
  if (pitches.row == nullptr) return Rect::Run(0, rect.width);
  try {
    return HostRect(memory.memory_type, rect, *pitches.row,
                    pitches.slice != nullptr && HasSlices(memory.memory_type) ? *pitches.slice : 0);
  } catch (const Refusal&) {
    return Rect::Run(0, rect.width);  // The driver's pitches make no sense.
  }
}

template <class Locate, class Forward>
void* Map(CheckerState& state, NewCommand& command, cl_mem raw, cl_map_flags flags, Pitches pitches,
          cl_int* errcode_ret, const Locate& locate, const Forward& forward) {
  std::shared_ptr<Memory> memory;
  void* pointer = nullptr;
  const cl_int code = command.Submit(
      [&] {
        memory = command.Find(raw);
        command.Map(memory, locate(*memory), flags);
      },
      [&] {
        cl_int result = CL_SUCCESS;
        pointer = forward(&result);
        const Lock lock(state.mutex);
        if (const auto& mapping = command.command().mapping; mapping && result == CL_SUCCESS) {
          mapping->host = HostRectOf(*memory, mapping->rect, pitches).Shifted(AddressOf(pointer));
          state.mappings.Mapped(mapping);
        } else if (result == CL_SUCCESS && memory && memory->HasLastingMaps()) {
          state.migrations.Mapped(*memory, locate(*memory), flags, AddressOf(pointer));
        }
        return result;
      });
  if (errcode_ret != nullptr) *errcode_ret = code;
  return pointer;
}

}  // namespace

void* CallDecoder::clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                                      const cl_event* wait_list, cl_event* event,
                                      cl_int* errcode_ret) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking, Command::Kind::kMap);
  return Map(
      *state_, command, buffer, flags, {}, errcode_ret,
      [&](const Memory& /*memory*/) { return Rect::Run(offset, size); },
      [&](cl_int* code) {
        return target().clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, waits,
                                           wait_list, event, code);
      });
}

void* CallDecoder::clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                     cl_map_flags flags, const size_t* origin, const size_t* region,
                                     size_t* row_pitch, size_t* slice_pitch, cl_uint waits,
                                     const cl_event* wait_list, cl_event* event,
                                     cl_int* errcode_ret) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, blocking, Command::Kind::kMap);
  return Map(
      *state_, command, image, flags, {row_pitch, slice_pitch}, errcode_ret,
      [&](const Memory& memory) { return ImageRect(memory.image, origin, region); },
      [&](cl_int* code) {
        return target().clEnqueueMapImage(queue, image, blocking, flags, origin, region, row_pitch,
                                          slice_pitch, waits, wait_list, event, code);
      });
}

cl_int CallDecoder::clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem raw, void* pointer,
                                            cl_uint waits, const cl_event* wait_list,
                                            cl_event* event) {
  NewCommand command(*state_, queue, {waits, wait_list, event}, CL_FALSE, Command::Kind::kUnmap);
  return command.Submit([&] { command.Unmap(command.Find(raw), pointer); },
                        [&] {
                          return target().clEnqueueUnmapMemObject(queue, raw, pointer, waits,
                                                                  wait_list, event);
                        });
}

}  // namespace clrig::internal::check
