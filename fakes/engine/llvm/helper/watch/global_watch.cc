#include "fakes/engine/llvm/helper/watch/global_watch.h"

#include <algorithm>
#include <map>
#include <utility>

namespace clrig::internal::helper {
namespace {

// Cells are kept for the next launch up to the first size, and past a release up to the second.
constexpr size_t kMostIdleCells = size_t{4} << 30;
constexpr size_t kFewCells = size_t{64} << 20;

// Leaves any launch most of all stamps.
constexpr uint64_t kHighestFloor = uint64_t{1} << 60;

// The arguments that share cells: all of one region, but for images that the kernel may read back.
// Those need a fence of their own.
struct Family {
  uint32_t accesses = 0;
  Cells cells{.shift = kMostCellShift, .domain = Domain::kGlobal};
};

}  // namespace

void GlobalWatch::Begin(const LaunchRequest& request, const std::vector<View>& views,
                        const Plan& plan, size_t threads, std::span<Object> objects) {
  causes_.Clear();
  if (plan.manner.synchronizes) chains_.Clear(threads);
  AddShadows(request, views, objects);
  if (!plan.manner.is_hls) AddCells(request, views, plan, objects);
}

void GlobalWatch::AddShadows(const LaunchRequest& request, const std::vector<View>& views,
                             std::span<Object> objects) {
  region_count_ = views.size();
  while (shadows_.size() < region_count_) shadows_.emplace_back();
  size_t size = 0;
  for (const View& view : views) size += RegionShadow::TableBytes(view);
  std::byte* table = tables_.Reserve(size);
  for (size_t region = 0; region < region_count_; ++region) {
    const auto given = std::ranges::find(request.undefined, region, &UndefinedBytes::region);
    const bool has_undefined = given != request.undefined.end() && !given->parts.empty();
    shadows_[region].Begin(views[region], reinterpret_cast<uint64_t*>(table),
                           has_undefined ? &*given : nullptr);
    table += RegionShadow::TableBytes(views[region]);
  }
  for (size_t i = 0; i < objects.size(); ++i) {
    if (objects[i].begin != nullptr && AnyOf(objects[i].accesses, Writes))
      shadows_[request.arguments[i].region].MayChange();
  }
  for (size_t i = 0; i < objects.size(); ++i) {
    if (objects[i].begin == nullptr || !shadows_[request.arguments[i].region].is_needed()) continue;
    objects[i].shadow = &shadows_[request.arguments[i].region];
    objects[i].bounds.shadow = objects[i].shadow->biased_table();
  }
}

void GlobalWatch::AddCells(const LaunchRequest& request, const std::vector<View>& views,
                           const Plan& plan, std::span<Object> objects) {
  std::vector<Family> families(2 * views.size());
  const auto is_read_back = [](const Object& object) {
    return object.IsImage() && AnyOf(object.accesses, Reads) && AnyOf(object.accesses, Writes);
  };
  const auto family_of = [&](size_t i) -> Family& {
    return families[2 * request.arguments[i].region + (is_read_back(objects[i]) ? 1 : 0)];
  };
  for (size_t i = 0; i < objects.size(); ++i) {
    const Object& object = objects[i];
    if (object.begin == nullptr) continue;
    Family& family = family_of(i);
    family.accesses |= object.accesses;
    family.cells.shift = std::min(family.cells.shift, object.cell_shift);
    if (is_read_back(object)) family.cells.domain = Domain::kImage;
  }
  size_t count = 0;
  for (size_t i = 0; i < families.size(); ++i) {
    auto& [accesses, cells] = families[i];
    if (!MayConflict(accesses, accesses) &&
        !(plan.manner.has_narrow_atomics && AnyOf(accesses, Writes)))
      continue;
    cells.start = reinterpret_cast<uintptr_t>(views[i / 2].start);
    cells.count = views[i / 2].size >> cells.shift;
    count += cells.count;
  }
  if (floor_ > kHighestFloor) {
    latest_.Release();
    floor_ = 1;
  }
  std::byte* latest = latest_.Reserve(count * sizeof(uint64_t));
  std::byte* earlier = earlier_.Reserve(Cells::EarlierBytes(count));
  for (auto& [accesses, cells] : families) {
    if (cells.count == 0) continue;
    cells.latest =
        reinterpret_cast<uint64_t*>(std::exchange(latest, latest + cells.count * sizeof(uint64_t)));
    cells.earlier = reinterpret_cast<uint64_t*>(
        std::exchange(earlier, earlier + Cells::EarlierBytes(cells.count)));
  }
  for (size_t i = 0; i < objects.size(); ++i) {
    Object& object = objects[i];
    if (object.begin == nullptr || !family_of(i).cells) continue;
    const Cells& cells = object.cells = family_of(i).cells;
    object.bounds.cells =
        reinterpret_cast<uintptr_t>(cells.latest) - (cells.start >> cells.shift) * sizeof(uint64_t);
    // The machine code would count them wrong.
    if (cells.shift != object.cell_shift)
      object.bounds.readable = object.bounds.writable = object.bounds.updatable = 0;
  }
}

void GlobalWatch::End(const Plan& plan, uint64_t ceiling, LaunchReply& reply) {
  floor_ = std::max(floor_, ceiling);
  if (latest_.size() > kMostIdleCells) Shrink();
  std::map<uint32_t, uint32_t> new_tags;
  const auto renamed = [&](uint32_t tag) {
    if (tag != 0 && tag < kFirstNewTag) return tag;
    const auto [entry, is_new] = new_tags.try_emplace(tag, kFirstNewTag + reply.causes.size());
    if (is_new) reply.causes.push_back(causes_.Describe(tag, plan));
    return entry->second;
  };
  for (uint32_t region = 0; region < region_count_; ++region) {
    UndefinedBytes changes{.region = region};
    shadows_[region].End(plan, causes_, renamed, changes);
    if (!changes.replaced.empty()) reply.undefined.push_back(std::move(changes));
  }
}

void GlobalWatch::Shrink() {
  if (latest_.size() <= kFewCells) return;
  latest_.Release();
  earlier_.Release();
}

}  // namespace clrig::internal::helper
