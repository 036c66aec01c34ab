#include "fakes/engine/llvm/helper/run/objects.h"

#include <algorithm>
#include <bit>

#include "clrig/fakes/base/codec.h"

namespace clrig::internal::helper {
namespace {

using ArgumentKind = LaunchArgument::Kind;

// Pages for marks are kept for the next launch up to this size.
constexpr size_t kMostIdleMarks = size_t{256} << 20;

void DescribeImage(std::string_view bytes, Object& object) {
  const auto info = Decoded<ImageInfo>(bytes);
  object.image = {
      {{info.order, info.data_type}, info.pixel_size, info.extent, info.row_step, info.slice_step},
      static_cast<cl_mem_object_type>(info.type),
      object.begin};
  const auto extent = [&](size_t i) { return static_cast<uint32_t>(info.extent.at(i)); };
  object.image_facts = {{extent(0), extent(1), extent(2), 0},
                        info.data_type,
                        info.order,
                        extent(info.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2)};
  object.cell_shift = std::countr_zero(info.pixel_size | info.row_step | info.slice_step);
}

Bounds BoundsOfArgument(const Object& object, size_t index, uint64_t lead, Checks checks) {
  const bool engine_marks = object.marks && checks != Checks::kAllAndMarks;
  const uint64_t open =
      engine_marks || object.omits_own_results || !object.rivals.empty() ? 0 : object.size;
  const uint64_t readable = object.write_only ? 0 : open;
  const uint64_t writable = object.read_only ? 0 : open;
  const uint64_t distance = object.begin == nullptr ? ShadowDistance(object.size) : 0;
  return {.readable = readable,
          .writable = writable,
          .updatable = std::min(readable, writable),
          .object = index,
          .lead = lead,
          .skew = (reinterpret_cast<uintptr_t>(object.begin) + lead) % kMostAlignment,
          .is_guess = 0,
          .planes = object.marks.planes(),
          .shadow = distance,
          .cells = 2 * distance,
          .space = static_cast<uint64_t>(object.begin == nullptr ? AddressSpace::kLocal
                                                                 : AddressSpace::kGlobal)};
}

}  // namespace

void Objects::Begin(const LaunchRequest& request, const std::vector<View>& views, const Plan& plan,
                    Checks checks) {
  const bool wants_all_faults = request.scrutiny >= Scrutiny::kAllFaults;
  objects_.clear();
  for (const LaunchArgument& argument : request.arguments) {
    Object& object = objects_.emplace_back();
    object.size = argument.size;
    if (argument.kind != ArgumentKind::kPointer && argument.kind != ArgumentKind::kImage) continue;
    object.begin = views.at(argument.region).start + argument.offset;
    object.read_only = wants_all_faults && argument.read_only;
    object.write_only = wants_all_faults && argument.write_only;
    const size_t listed = std::min(objects_.size(), plan.accesses.size()) - 1;
    object.accesses = plan.accesses[listed];
    object.cell_shift = plan.cell_shifts[listed];
    if (argument.kind != ArgumentKind::kImage) continue;
    object.accesses = plan.image_accesses[listed];
    DescribeImage(argument.value, object);
  }
  if (wants_all_faults) FindRivals(request, plan.value_offsets.size());

  size_t needed = 0;
  for (size_t i = 0; i < objects_.size(); ++i) {
    Object& object = objects_[i];
    const bool wants_footprint = request.scrutiny >= Scrutiny::kFootprint;
    if (request.arguments[i].kind == ArgumentKind::kImage) {
      if (wants_footprint)
        object.marks = {object.size, object.cell_shift,
                        BitOf(Access::kRead) | BitOf(Access::kWrite)};
    } else if (object.begin != nullptr &&
               (wants_footprint || (checks == Checks::kAllAndMarks && !plan.manner.is_hls) ||
                !object.rivals.empty() || (object.write_only && AnyOf(object.accesses, Reads)))) {
      object.marks = {object.size, plan.mark_shift, object.accesses};
      object.omits_own_results = request.scrutiny == Scrutiny::kInputs &&
                                 AnyOf(object.accesses, Reads) && AnyOf(object.accesses, Writes);
    }
    needed += object.marks.MemoryNeeded();
  }
  std::byte* memory = marks_.Reserve(needed);
  for (size_t i = 0; i < objects_.size(); ++i) {
    Object& object = objects_[i];
    object.marks.Place(memory);
    memory += object.marks.MemoryNeeded();
    object.bounds = BoundsOfArgument(object, i, request.arguments[i].lead, checks);
  }
}

void Objects::FindRivals(const LaunchRequest& request, size_t parameters) {
  const auto is_pointer = [&](size_t i) {
    return request.arguments[i].kind == ArgumentKind::kPointer && objects_[i].accesses != 0;
  };
  for (size_t i = 0; i < parameters; ++i) {
    for (size_t j = 0; j < i && is_pointer(i); ++j) {
      const LaunchArgument& a = request.arguments[i];
      const LaunchArgument& b = request.arguments[j];
      if (is_pointer(j) && (a.is_restrict || b.is_restrict) && a.region == b.region &&
          a.offset < b.offset + b.size && b.offset < a.offset + a.size &&
          AnyOf(objects_[i].accesses | objects_[j].accesses, Writes)) {
        objects_[i].rivals.push_back(j);
        objects_[j].rivals.push_back(i);
      }
    }
  }
}

void Objects::End(std::vector<Touched>* footprint) {
  try {
    for (size_t i = 0; i < objects_.size(); ++i) objects_[i].marks.Take(i, footprint);
  } catch (...) {
    marks_.Release();
    throw;
  }
  if (marks_.size() > kMostIdleMarks) marks_.Release();
}

}  // namespace clrig::internal::helper
