// Mapping buffers and images. A mapped region is a copy unless it is the host's own memory, or the
// device shares that and no checker needs to guard the region. A lasting map is never one.

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "clrig/fakes/base/mutex.h"
#include "clrig/fakes/base/pages.h"
#include "fakes/sim/api/driver.h"
#include "fakes/sim/api/memory_rules.h"
#include "fakes/sim/api/new_command.h"
#include "fakes/sim/objects/host_copy.h"
#include "fakes/sim/watch/host_access.h"
#include "fakes/sim/watch/map_watch.h"

namespace clrig::internal::sim {
namespace {

// Rows get padding, as on a GPU, so that a host that ignores the pitch shows it.
Rect StagingRect(const Memory& memory, const Rect& rect) {
  constexpr size_t kPaddingPixels = 16;
  const size_t row_step = rect.width + kPaddingPixels * memory.image.pixel_size;
  return {0, rect.width, rect.rows, rect.slices, row_step, row_step * rect.rows};
}

// All the poison that the host can see of a region that its map fills lies outside it.
engine::Poison& MarginOfNextMap(Driver& driver) CLRIG_REQUIRES(driver.mutex) {
  const uint64_t number = driver.scheduler.NextSequence();
  if (driver.journal.wants_choices())
    driver.journal.NoteChoice({ChoiceKind::kMargin, number, report::CallScope::Current()});
  return driver.PoisonOf(number, Amendment::Kind::kMargin);
}

// A buffer's region that is mapped twice for reading has one pointer, as on real drivers, which
// stays valid until its last unmap.
std::shared_ptr<engine::Storage> WatchedStaging(Driver& driver, Memory& memory,
                                                const Mapping& mapping, size_t size,
                                                cl_map_flags flags) CLRIG_REQUIRES(driver.mutex) {
  for (const Mapping& other : memory.Root().mappings) {
    if (other.owner == &memory && other.staging->watch && memory.IsBuffer() && !other.writes &&
        !mapping.writes && other.device.offset == mapping.device.offset &&
        other.device.width == mapping.device.width) {
      return other.staging;
    }
  }
  engine::Poison& poison = flags == CL_MAP_WRITE_INVALIDATE_REGION
                               ? driver.PoisonOf(memory.Root().number)
                               : MarginOfNextMap(driver);
  std::unique_ptr<engine::AddressSlot> slot = engine::AddressSlot::ForRegion(size, poison);
  // As near the end of its pages as it can be, where an overrun faults.
  auto staging = slot ? std::make_shared<engine::Storage>(
                            poison, size,
                            slot->pages().last(RoundUp(size, engine::Storage::kAlignment)).data())
                      : std::make_shared<engine::Storage>(poison, size);
  const Finding::Bytes bytes{mapping.device.offset - memory.offset,
                             mapping.device.End() - memory.offset};
  staging->watch = std::make_unique<MapWatch>(driver.journal.observer, *staging, std::move(slot),
                                              memory.raw(), bytes);
  return staging;
}

// Null unless the simulator watches the memory that the host is given.
MapWatch* WatchOf(const Mapping& mapping) {
  return MapWatch::Of(mapping.staging ? *mapping.staging : *mapping.owner->storage);
}

std::span<const std::byte> HostBytesOf(const Mapping& mapping) {
  if (mapping.staging) return {mapping.staging->data(), mapping.staging->size()};
  return mapping.host.Bounds(mapping.pointer);
}

// Staging that nobody watches is always new.
bool IsFilled(const Mapping& mapping) {
  return (!mapping.staging || mapping.staging->watch) &&
         IsUpToDate(mapping.owner->storage->data(), mapping.device, mapping.pointer, mapping.host);
}

Mapping Place(Driver& driver, Memory& memory, const Rect& rect, cl_map_flags flags)
    CLRIG_REQUIRES(driver.mutex) {
  // Drivers take no flag at all for reading and writing.
  Mapping mapping{&memory, nullptr, rect.Shifted(memory.offset), rect, flags != CL_MAP_READ,
                  nullptr};
  mapping.host.offset = 0;
  if (memory.host != nullptr) {
    mapping.pointer = memory.host + rect.offset;
  } else if (memory.context->IsZeroCopy() && !driver.journal.observer) {
    mapping.pointer = memory.data() + rect.offset;
  } else {
    mapping.host = StagingRect(memory, rect);
    const size_t size = mapping.host.slice_step * rect.slices;
    mapping.staging = driver.journal.observer ? WatchedStaging(driver, memory, mapping, size, flags)
                                              : std::make_shared<engine::Storage>(
                                                    driver.PoisonOf(memory.Root().number), size);
    mapping.pointer = mapping.staging->data();
  }
  return mapping;
}

// Takes the latest mapping at `pointer` off the books, if there is one.
std::optional<Mapping> Remove(Memory& memory, const void* pointer) {
  std::vector<Mapping>& mappings = memory.Root().mappings;
  const auto found =
      std::ranges::find_if(std::views::reverse(mappings), [&](const Mapping& mapping) {
        return mapping.owner == &memory && mapping.pointer == pointer;
      });
  if (found == mappings.rend()) return std::nullopt;
  Mapping mapping = std::move(*found);
  mappings.erase(std::prev(found.base()));
  return mapping;
}

// A pointer has one lasting map: the latest, with the largest size so far.
Mapping SubmitLastingMap(NewCommand& command, Memory& buffer, const Rect& rect, cl_map_flags flags,
                         cl_bool blocking) {
  if (buffer.host_copy) {
    buffer.host_copy->Expose(command.event());
  } else {
    buffer.storage->StopFollowing();
  }
  command.Moves(rect.width);
  if ((flags & CL_MAP_READ) != 0) command.work().from = buffer.At(rect);
  if (flags != CL_MAP_WRITE_INVALIDATE_REGION) command.Syncs(Sync::Kind::kRefresh, buffer, rect);
  // The command lets go of the buffer when it ends.
  const std::shared_ptr<Object> alive = buffer.shared_from_this();
  command.Submit([] {}, blocking);

  void* const pointer = buffer.HostData() + rect.offset;
  const std::optional<Mapping> earlier = Remove(buffer, pointer);
  const size_t size = std::max(rect.width, earlier ? earlier->device.width : 0);
  const bool writes = (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
  return buffer.Root().mappings.emplace_back(Mapping{&buffer, pointer,
                                                     Rect::Run(buffer.offset + rect.offset, size),
                                                     Rect::Run(0, size), writes, nullptr});
}

// It need not match a map.
cl_int SubmitLastingUnmap(NewCommand& command, Memory& buffer, const void* pointer) {
  const std::optional<Mapping> mapping = Remove(buffer, pointer);
  const bool writes = mapping && mapping->writes;
  command.Moves(writes ? mapping->device.width : 0);
  if (writes)
    command.Syncs(Sync::Kind::kWriteThrough, buffer, mapping->device.Shifted(-buffer.offset));
  return command.Submit([] {});
}

Mapping SubmitMap(Driver& driver, NewCommand& command, Memory& memory, const Rect& rect,
                  cl_map_flags flags, cl_bool blocking) CLRIG_REQUIRES(driver.mutex) {
  RequireValidMapFlags(flags);
  const bool asks_to_write = (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
  if ((flags & CL_MAP_READ) != 0) RequireHostMayRead(memory);
  if (asks_to_write) RequireHostMayWrite(memory);
  if (memory.copies != Copies::kUnspecified)
    return SubmitLastingMap(command, memory, rect, flags, blocking);

  if (flags == CL_MAP_WRITE_INVALIDATE_REGION) command.Discards(memory);
  Mapping mapping = Place(driver, memory, rect, flags);
  std::vector<Mapping>& mappings = memory.Root().mappings;
  for (const Mapping& other : mappings) {
    Require(!asks_to_write || !other.writes || !Overlap(other.device, mapping.device),
            CL_INVALID_OPERATION, "an overlapping region is already mapped for writing");
  }
  mappings.push_back(mapping);
  // The command lets go of the memory object when it ends, even if it fails.
  const std::shared_ptr<Object> alive = memory.shared_from_this();
  MapWatch* const watch = WatchOf(mapping);
  const auto map = watch != nullptr ? watch->BeginMap(HostBytesOf(mapping), command.event(),
                                                      blocking != CL_FALSE)
                                    : nullptr;
  try {
    command.Moves(rect.ByteCount());
    if ((flags & CL_MAP_READ) != 0) command.work().from = memory.At(rect);
    command.Submit(
        [mapping, flags, &memory, &driver, watch, map, sequence = driver.scheduler.NextSequence()] {
          const PageGuard::Pass pass(HostBytesOf(mapping));
          if (map) watch->MapRan(*map);
          if (flags == CL_MAP_WRITE_INVALIDATE_REGION || IsFilled(mapping)) return;
          if (mapping.staging) {
            Copy(memory.storage->data(), mapping.device, mapping.pointer, mapping.host);
          } else {
            driver.mutex.IsHeld();
            driver.scheduler.transfers().Deliver(sequence, memory.storage->data(), mapping.device,
                                                 mapping.pointer, mapping.host);
          }
        },
        blocking);
  } catch (...) {
    Remove(memory, mapping.pointer);
    if (map) watch->MapFailed(map);
    throw;
  }
  return mapping;
}

}  // namespace

void* Driver::clEnqueueMapBuffer(cl_command_queue queue, cl_mem raw, cl_bool blocking,
                                 cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                                 const cl_event* wait_list, cl_event* event,
                                 cl_int* /*errcode_ret*/) {
  NewCommand command(*this, __func__, CL_COMMAND_MAP_BUFFER, queue, {wait_count, wait_list, event});
  Memory& buffer = command.Buffer(raw);
  Require(size > 0, CL_INVALID_VALUE, "a mapped region cannot be empty");
  RequireInside(buffer, Rect::Run(offset, size));
  return SubmitMap(*this, command, buffer, Rect::Run(offset, size), flags, blocking).pointer;
}

void* Driver::clEnqueueMapImage(cl_command_queue queue, cl_mem raw, cl_bool blocking,
                                cl_map_flags flags, const size_t* origin, const size_t* region,
                                size_t* row_pitch, size_t* slice_pitch, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event,
                                cl_int* /*errcode_ret*/) {
  NewCommand command(*this, __func__, CL_COMMAND_MAP_IMAGE, queue, {wait_count, wait_list, event});
  Memory& image = command.Image(raw);
  const bool has_slices = HasSlices(image.type);
  const bool rows_are_slices = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  Require(row_pitch != nullptr && (slice_pitch != nullptr || !has_slices), CL_INVALID_VALUE,
          "there is no place for a pitch that the image has");
  const Mapping mapping =
      SubmitMap(*this, command, image, ImageRect(image, origin, region), flags, blocking);
  *row_pitch = mapping.staging ? mapping.host.row_step : image.image_row_pitch;
  const size_t slice_step = rows_are_slices ? mapping.host.row_step : mapping.host.slice_step;
  SetIfAsked(slice_pitch, has_slices ? slice_step : 0);
  return mapping.pointer;
}

cl_int Driver::clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem raw, void* pointer,
                                       cl_uint wait_count, const cl_event* wait_list,
                                       cl_event* event) {
  NewCommand command(*this, __func__, CL_COMMAND_UNMAP_MEM_OBJECT, queue,
                     {wait_count, wait_list, event});
  Memory& memory = command.Hold(raw);
  if (memory.copies != Copies::kUnspecified) return SubmitLastingUnmap(command, memory, pointer);
  const std::optional<Mapping> removed = Remove(memory, pointer);
  if (!removed)
    Refuse(CL_INVALID_VALUE, "the pointer is not one that is mapped from this memory object");
  const Mapping& mapping = *removed;
  command.Moves(mapping.writes ? mapping.device.ByteCount() : 0);
  if (mapping.writes) command.work().to = {memory.storage.get(), mapping.device};
  MapWatch* const watch = WatchOf(mapping);
  const auto map = watch != nullptr ? watch->BeginUnmap(pointer, command.event()) : nullptr;
  command.Submit([mapping, &memory, watch, map] {
    const PageGuard::Pass pass(mapping.writes ? HostBytesOf(mapping)
                                              : std::span<const std::byte>());
    if (mapping.writes) Copy(mapping.pointer, mapping.host, memory.storage->data(), mapping.device);
    if (map) watch->UnmapRan(map);
    if (mapping.staging == nullptr || (map && !watch->IsIdle())) return;
    if (map && watch->IsGuarded()) {
      // The region goes with this command, so it need not be closed again. Its slot stays on watch.
      if (mapping.writes) PageGuard::Abandon(mapping.pointer);
      return;
    }
    mapping.staging->Discard(0, mapping.staging->size());
    memory.unmapped = mapping.staging;
  });
  // A command that has not ended keeps the watch alive.
  if (map && !command.event().Ended()) watch->UnmapSubmitted(map, command.event());
  return CL_SUCCESS;
}

}  // namespace clrig::internal::sim
