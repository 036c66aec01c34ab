// Mapping buffers and images.

#include "clrig/fakes/check/internal/host_bytes.h"
#include "clrig/fakes/check/internal/monitor.h"
#include "clrig/fakes/check/internal/new_command.h"
#include "clrig/fakes/sim/internal/regions.h"

namespace clrig::internal::check {
namespace {

struct Pitches {
  const size_t* row = nullptr;
  const size_t* slice = nullptr;
};

Rect HostRectOf(const Memory& memory, const Rect& rect, Pitches pitches) {
  if (pitches.row == nullptr) return Rect::Run(0, rect.width);
  try {
    return sim::HostRect(
        memory.memory_type, rect, *pitches.row,
        pitches.slice != nullptr && sim::HasSlices(memory.memory_type) ? *pitches.slice : 0);
  } catch (const sim::Refusal&) {
    return Rect::Run(0, rect.width);  // The driver's pitches make no sense.
  }
}

template <class Locate, class Forward>
void* Map(Model& model, NewCommand& command, cl_mem raw, cl_map_flags flags, Pitches pitches,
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
        const std::lock_guard lock(model.mutex);
        if (const auto& mapping = command.command().mapping; mapping && result == CL_SUCCESS) {
          mapping->host = HostRectOf(*memory, mapping->rect, pitches).Shifted(AddressOf(pointer));
          model.mappings.Mapped(mapping);
        }
        return result;
      });
  if (errcode_ret != nullptr) *errcode_ret = code;
  return pointer;
}

}  // namespace

void* Monitor::clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                  cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                                  const cl_event* wait_list, cl_event* event, cl_int* errcode_ret) {
  NewCommand command(*model_, queue, {waits, wait_list, event}, blocking, Command::Kind::kMap);
  return Map(
      *model_, command, buffer, flags, {}, errcode_ret,
      [&](const Memory& /*memory*/) { return Rect::Run(offset, size); },
      [&](cl_int* code) {
        return target().clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, waits,
                                           wait_list, event, code);
      });
}

void* Monitor::clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                                 cl_map_flags flags, const size_t* origin, const size_t* region,
                                 size_t* row_pitch, size_t* slice_pitch, cl_uint waits,
                                 const cl_event* wait_list, cl_event* event, cl_int* errcode_ret) {
  NewCommand command(*model_, queue, {waits, wait_list, event}, blocking, Command::Kind::kMap);
  return Map(
      *model_, command, image, flags, {row_pitch, slice_pitch}, errcode_ret,
      [&](const Memory& memory) { return sim::ImageRect(memory.image, origin, region); },
      [&](cl_int* code) {
        return target().clEnqueueMapImage(queue, image, blocking, flags, origin, region, row_pitch,
                                          slice_pitch, waits, wait_list, event, code);
      });
}

cl_int Monitor::clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem raw, void* pointer,
                                        cl_uint waits, const cl_event* wait_list, cl_event* event) {
  NewCommand command(*model_, queue, {waits, wait_list, event}, CL_FALSE, Command::Kind::kUnmap);
  return command.Submit([&] { command.Unmap(command.Find(raw), pointer); },
                        [&] {
                          return target().clEnqueueUnmapMemObject(queue, raw, pointer, waits,
                                                                  wait_list, event);
                        });
}

}  // namespace clrig::internal::check
