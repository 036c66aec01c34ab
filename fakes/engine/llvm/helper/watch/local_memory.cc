#include "fakes/engine/llvm/helper/watch/local_memory.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "clrig/fakes/base/pages.h"

namespace clrig::internal::helper {
namespace {

// After each argument, so that a pointer just outside one is not taken for another's.
constexpr size_t kLocalGap = size_t{65} << 10;

}  // namespace

void LocalMemory::Begin(const Scene& scene, const uint64_t* globals) {
  const Plan& plan = *scene.plan;
  const std::vector<LaunchArgument>& arguments = scene.request->arguments;
  const unsigned shift = plan.local_cell_shift;
  const auto room = [&](uint64_t size) {
    return RoundUp(LocalRoom(size, shift) + kLocalGap, kMostAlignment);
  };
  size_t size = 0;
  for (const LaunchArgument& argument : arguments)
    size += argument.kind == LaunchArgument::Kind::kLocal ? room(argument.size) : 0;
  std::byte* next = arguments_.Reserve(size);

  pieces_.clear();
  argument_count_ = arguments.size();
  numbers_.assign(argument_count_ + plan.global_count, 0);
  const auto add = [&](size_t number, std::byte* begin, uint64_t bytes) {
    pieces_.push_back({begin, bytes});
    numbers_[number] = static_cast<uint32_t>(pieces_.size());
    for (std::byte& byte : std::span(begin, scene.sees_all ? 0 : bytes))
      byte = PoisonAt(scene.request->poison, &byte);
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind == LaunchArgument::Kind::kLocal)
      add(i, std::exchange(next, next + room(arguments[i].size)), arguments[i].size);
  }
  for (size_t i = 0; i < plan.global_count; ++i) {
    if (plan.variables[i].space == AddressSpace::kLocal)
      add(argument_count_ + i, reinterpret_cast<std::byte*>(globals[i]), plan.variables[i].size);
  }
  if (!scene.sees_all) return;

  size = 0;
  for (Piece& piece : pieces_) size += Cells::EarlierBytes((piece.size >> shift) + 1);
  next = earlier_cells_.Reserve(size);
  for (Piece& piece : pieces_) {
    const size_t count = (piece.size >> shift) + 1;
    piece.cells = {
        reinterpret_cast<uintptr_t>(piece.begin),
        shift,
        Domain::kLocal,
        count,
        reinterpret_cast<uint64_t*>(piece.begin + 2 * ShadowDistance(piece.size)),
        reinterpret_cast<uint64_t*>(std::exchange(next, next + Cells::EarlierBytes(count)))};
    std::memset(piece.cells.latest, 0, count * sizeof(uint64_t));
  }
}

bool LocalMemory::IsNear(uint64_t address) const {
  return std::ranges::any_of(pieces_, [&](const Piece& piece) {
    return address + kLocalGap - reinterpret_cast<uintptr_t>(piece.begin) <
           piece.size + 2 * kLocalGap;
  });
}

void LocalMemory::BeginGroup() {
  for (Piece& piece : pieces_) {
    std::memset(piece.shadow(), 0xFF, piece.size);
    piece.tags.clear();
  }
}

}  // namespace clrig::internal::helper
