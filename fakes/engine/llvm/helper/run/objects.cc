#include "fakes/engine/llvm/helper/run/objects.h"

#include <algorithm>
#include <bit>

#include "clrig/fakes/base/codec.h"

namespace clrig::internal::helper {
namespace {

using ArgumentKind = LaunchArgument::Kind;

// Pages for marks are kept for the next launch up to this size.
constexpr size_t kMostIdleMarks = size_t{256} << 20;

uint32_t AccessesTo(const Plan& plan, size_t argument) {
  return plan.accesses[std::min(argument, plan.accesses.size() - 1)];
}

bool AnyOf(uint32_t accesses, bool (*is_meant)(Access)) {
  for (size_t i = 0; i < kAccessKinds; ++i) {
    if ((accesses >> i & 1) != 0 && is_meant(static_cast<Access>(i))) return true;
  }
  return false;
}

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
}

Marks MarksOfImage(const Object& object) {
  const ImageLayout& layout = object.image.layout;
  const int shift = std::countr_zero(layout.pixel_size | layout.row_step | layout.slice_step);
  return {object.size, static_cast<unsigned>(shift), BitOf(Access::kRead) | BitOf(Access::kWrite)};
}

Bounds BoundsOfArgument(const Object& object, size_t index, uint64_t lead, Checks checks) {
  const bool engine_marks = object.marks && checks != Checks::kBoundsAndMarks;
  const uint64_t open =
      engine_marks || object.omits_own_results || !object.rivals.empty() ? 0 : object.size;
  const uint64_t readable = object.write_only ? 0 : open;
  const uint64_t writable = object.read_only ? 0 : open;
  return {.readable = readable,
          .writable = writable,
          .updatable = std::min(readable, writable),
          .object = index,
          .lead = lead,
          .skew = (reinterpret_cast<uintptr_t>(object.begin) + lead) % kMostAlignment,
          .is_guess = 0,
          .planes = object.marks.planes()};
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
    if (argument.kind == ArgumentKind::kImage) DescribeImage(argument.value, object);
  }
  if (wants_all_faults) FindRivals(request, plan);

  size_t needed = 0;
  for (size_t i = 0; i < objects_.size(); ++i) {
    Object& object = objects_[i];
    const bool wants_footprint = request.scrutiny >= Scrutiny::kFootprint;
    if (request.arguments[i].kind == ArgumentKind::kImage) {
      if (wants_footprint) object.marks = MarksOfImage(object);
    } else if (object.begin != nullptr &&
               (wants_footprint || checks == Checks::kBoundsAndMarks || !object.rivals.empty() ||
                (object.write_only && AnyOf(AccessesTo(plan, i), Reads)))) {
      object.marks = {object.size, plan.mark_shift, AccessesTo(plan, i)};
      object.omits_own_results = request.scrutiny == Scrutiny::kInputs &&
                                 AnyOf(AccessesTo(plan, i), Reads) &&
                                 AnyOf(AccessesTo(plan, i), Writes);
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

void Objects::FindRivals(const LaunchRequest& request, const Plan& plan) {
  const auto is_pointer = [&](size_t i) {
    return request.arguments[i].kind == ArgumentKind::kPointer && AccessesTo(plan, i) != 0;
  };
  for (size_t i = 0; i < plan.value_offsets.size(); ++i) {
    for (size_t j = 0; j < i && is_pointer(i); ++j) {
      const LaunchArgument& a = request.arguments[i];
      const LaunchArgument& b = request.arguments[j];
      if (is_pointer(j) && (a.is_restrict || b.is_restrict) && a.region == b.region &&
          a.offset < b.offset + b.size && b.offset < a.offset + a.size &&
          AnyOf(AccessesTo(plan, i) | AccessesTo(plan, j), Writes)) {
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
