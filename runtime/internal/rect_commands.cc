#include <string>
#include <vector>

#include "clrig/runtime/internal/enqueue.h"
#include "clrig/runtime/internal/extent.h"
#include "clrig/runtime/internal/queue_commands.h"

namespace clrig::internal {
namespace {

// One side of a rectangular command as the C calls take it, with x and the pitches in bytes.
struct Side {
  Side(const Placement& place, const ElementRegion& elements, std::string_view call)
      : origin{Multiply(place.origin.x, elements.element_size, call), place.origin.y,
               place.origin.z},
        region{Multiply(elements.region.width, elements.element_size, call), elements.region.height,
               elements.region.depth},
        row_pitch(Multiply(place.row_length, elements.element_size, call)),
        slice_pitch(Multiply(place.slice_length, elements.element_size, call)),
        end(Multiply(EndOf(place, elements.region, call), elements.element_size, call)) {}

  std::array<size_t, 3> origin;
  std::array<size_t, 3> region;
  size_t row_pitch;
  size_t slice_pitch;
  size_t end;
};

auto Subject(const Region& region) {
  return [&region] { return "a rectangle of " + Describe(region) + " elements"; };
}

}  // namespace

Transfer QueueCommands::ReadRect(cl_mem from, const Placement& from_place, std::span<std::byte> to,
                                 const Placement& to_place, const ElementRegion& region) const {
  constexpr std::string_view kCall = "clEnqueueReadBufferRect";
  const Side device(from_place, region, kCall);
  const Side host(to_place, region, kCall);
  CheckHostSize(to.size(), host.end, kCall);
  return EnqueueTransfer(
      api_, kCall, Subject(region.region), blocking_, sync_, [&](auto... events) {
        return api_.clEnqueueReadBufferRect(queue_.get(), from, blocking_, device.origin.data(),
                                            host.origin.data(), device.region.data(),
                                            device.row_pitch, device.slice_pitch, host.row_pitch,
                                            host.slice_pitch, to.data(), events...);
      });
}

Transfer QueueCommands::WriteRect(cl_mem to, const Placement& to_place,
                                  std::span<const std::byte> from, const Placement& from_place,
                                  const ElementRegion& region) const {
  constexpr std::string_view kCall = "clEnqueueWriteBufferRect";
  const Side device(to_place, region, kCall);
  const Side host(from_place, region, kCall);
  CheckHostSize(from.size(), host.end, kCall);
  return EnqueueTransfer(
      api_, kCall, Subject(region.region), blocking_, sync_, [&](auto... events) {
        return api_.clEnqueueWriteBufferRect(queue_.get(), to, blocking_, device.origin.data(),
                                             host.origin.data(), device.region.data(),
                                             device.row_pitch, device.slice_pitch, host.row_pitch,
                                             host.slice_pitch, from.data(), events...);
      });
}

void QueueCommands::CopyRect(cl_mem from, const Placement& from_place, cl_mem to,
                             const Placement& to_place, const ElementRegion& region) const {
  constexpr std::string_view kCall = "clEnqueueCopyBufferRect";
  const Side source(from_place, region, kCall);
  const Side target(to_place, region, kCall);
  Enqueue(api_, kCall, Subject(region.region), sync_, [&](auto... events) {
    return api_.clEnqueueCopyBufferRect(
        queue_.get(), from, to, source.origin.data(), target.origin.data(), source.region.data(),
        source.row_pitch, source.slice_pitch, target.row_pitch, target.slice_pitch, events...);
  });
}

void QueueCommands::FillRect(BufferBytes to, const Placement& place, const Region& region,
                             std::span<const std::byte> pattern) const {
  constexpr std::string_view kCall = "clrig::Queue::FillRect";
  const Side side(place, {region, pattern.size()}, kCall);
  const size_t row = side.row_pitch != 0 ? side.row_pitch : side.region[0];
  const size_t plane = Multiply(row, region.height, kCall);
  const size_t slice = side.slice_pitch != 0 ? side.slice_pitch : plane;
  if (side.end == 0 || side.end > to.size || row < side.region[0] || slice < plane) {
    throw Error(kCall, CL_INVALID_VALUE,
                Subject(region)() + " is empty, overlaps itself or ends outside a buffer of " +
                    Count(to.size, "byte"));
  }
  std::vector<Event> rows;
  Sync each = {.after = sync_.after};
  for (size_t z = place.origin.z; z < place.origin.z + region.depth; ++z) {
    for (size_t y = place.origin.y; y < place.origin.y + region.height; ++y) {
      if (sync_.event != nullptr) each.event = &rows.emplace_back();
      QueueCommands(queue_, blocking_, each)
          .Fill(BufferBytes{to.buffer, (z * slice) + (y * row) + side.origin[0], side.region[0]},
                pattern);
    }
  }
  if (sync_.event == nullptr) return;
  Enqueue(
      api_, "clEnqueueMarkerWithWaitList", Subject(region), {.after = rows, .event = sync_.event},
      [&](auto... events) { return api_.clEnqueueMarkerWithWaitList(queue_.get(), events...); });
}

}  // namespace clrig::internal
