#include "fakes/sim/schedule/held_bytes.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace clrig::internal::sim {
namespace {

Rect AtAddress(const void* host, const Rect& rect) {
  return rect.Shifted(reinterpret_cast<uintptr_t>(host));
}

}  // namespace

HeldBytes::Place HeldBytes::PlaceOf(uint64_t command, const HeldTransfer& held_transfer) {
  const Rect rect = AtAddress(held_transfer.host, held_transfer.rect);
  return {std::bit_ceil(rect.End() - rect.offset), rect.offset, command};
}

void HeldBytes::Add(uint64_t command, HeldTransfer held_transfer) {
  places_.insert(PlaceOf(command, held_transfer));
  bytes_ += held_transfer.bytes.size();
  by_command_.emplace(command, std::move(held_transfer));
}

std::optional<HeldTransfer> HeldBytes::Take(uint64_t command) {
  const auto node = by_command_.extract(command);
  if (!node) return std::nullopt;
  places_.erase(PlaceOf(command, node.mapped()));
  bytes_ -= node.mapped().bytes.size();
  return std::move(node.mapped());
}

void HeldBytes::DropAfter(uint64_t command) {
  while (!empty() && by_command_.rbegin()->first > command) Take(by_command_.rbegin()->first);
}

void HeldBytes::DropOn(const void* host, const Rect& rect) {
  for (const uint64_t command : On(host, rect, SIZE_MAX)) Take(command);
}

std::vector<uint64_t> HeldBytes::On(const void* host, const Rect& rect, size_t most) const {
  std::vector<uint64_t> commands;
  if (empty() || rect.width == 0) return commands;
  const Rect wanted = AtAddress(host, rect);
  for (auto group = places_.begin(); group != places_.end();) {
    const size_t extent = std::get<0>(*group);
    const auto last = places_.lower_bound({extent, wanted.End(), 0});
    const uintptr_t first = wanted.offset - std::min(wanted.offset, extent - 1);
    for (auto next = places_.lower_bound({extent, first, 0}); next != last; ++next) {
      const HeldTransfer& held_transfer = by_command_.at(std::get<2>(*next));
      if (Overlap(AtAddress(held_transfer.host, held_transfer.rect), wanted))
        commands.push_back(std::get<2>(*next));
      if (commands.size() == most) return commands;
    }
    group = places_.lower_bound({extent + 1, 0, 0});
  }
  return commands;
}

}  // namespace clrig::internal::sim
