#include "clrig/fakes/sim/internal/parcels.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace clrig::internal::sim {
namespace {

Rect AtAddress(const void* host, const Rect& rect) {
  return rect.Shifted(reinterpret_cast<uintptr_t>(host));
}

}  // namespace

Parcels::Place Parcels::PlaceOf(uint64_t command, const Parcel& parcel) {
  const Rect rect = AtAddress(parcel.host, parcel.rect);
  return {std::bit_ceil(rect.End() - rect.offset), rect.offset, command};
}

void Parcels::Add(uint64_t command, Parcel parcel) {
  places_.insert(PlaceOf(command, parcel));
  bytes_ += parcel.bytes.size();
  by_command_.emplace(command, std::move(parcel));
}

std::optional<Parcel> Parcels::Take(uint64_t command) {
  const auto node = by_command_.extract(command);
  if (!node) return std::nullopt;
  places_.erase(PlaceOf(command, node.mapped()));
  bytes_ -= node.mapped().bytes.size();
  return std::move(node.mapped());
}

void Parcels::DropAfter(uint64_t command) {
  while (!empty() && by_command_.rbegin()->first > command) Take(by_command_.rbegin()->first);
}

void Parcels::DropOn(const void* host, const Rect& rect) {
  for (const uint64_t command : On(host, rect, SIZE_MAX)) Take(command);
}

std::vector<uint64_t> Parcels::On(const void* host, const Rect& rect, size_t most) const {
  std::vector<uint64_t> commands;
  if (empty() || rect.width == 0) return commands;
  const Rect wanted = AtAddress(host, rect);
  for (auto group = places_.begin(); group != places_.end();) {
    const size_t extent = std::get<0>(*group);
    const auto last = places_.lower_bound({extent, wanted.End(), 0});
    const uintptr_t first = wanted.offset - std::min(wanted.offset, extent - 1);
    for (auto next = places_.lower_bound({extent, first, 0}); next != last; ++next) {
      const Parcel& parcel = by_command_.at(std::get<2>(*next));
      if (Overlap(AtAddress(parcel.host, parcel.rect), wanted))
        commands.push_back(std::get<2>(*next));
      if (commands.size() == most) return commands;
    }
    group = places_.lower_bound({extent + 1, 0, 0});
  }
  return commands;
}

}  // namespace clrig::internal::sim
