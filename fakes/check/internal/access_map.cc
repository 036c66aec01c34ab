#include "clrig/fakes/check/internal/access_map.h"

#include <algorithm>

namespace clrig::internal::check {
namespace {

constexpr size_t kMostConflicts = 64;
constexpr size_t kMostGuards = 64;

// Rectangles side by side all overlap as ranges, and none stands for another.
constexpr size_t kMostRectangles = 128;

// A kernel may not touch what it declares, so it stands for earlier accesses only past this many.
constexpr size_t kKeptBehindKernel = 6;

bool IsRun(const Access& access) { return access.rect.ByteCount() == access.range.size(); }

bool Covers(const Access& later, const Access& earlier) {
  return IsRun(later) ? later.range.Contains(earlier.range) : later.rect == earlier.rect;
}

}  // namespace

std::vector<const Access*> AccessMap::Add(Access& access) {
  Scan scan;
  if (access.writes) {
    AddWrite(access, scan);
  } else {
    AddRead(access, scan);
  }
  const size_t kept = access.IsExact() ? 0 : kKeptBehindKernel;
  if (scan.covered.size() > kept) {
    const auto dropped = scan.covered.begin() + static_cast<ptrdiff_t>(kept);
    std::ranges::nth_element(scan.covered, dropped, std::greater<>(),
                             [](const Access* other) { return other->command->stamp.time; });
    std::for_each(dropped, scan.covered.end(), [this](Access* other) { Remove(*other); });
  }
  return std::move(scan.conflicts);
}

void AccessMap::Search(const Index& index, const Access& access, Scan& scan) {
  index.ForEach(access.range, [&](Access* other) {
    if (other->command == access.command) return true;
    const bool ordered = access.command->Follows(other->command->stamp);
    scan.all_ordered &= ordered;
    if (!ordered && sim::Overlap(other->rect, access.rect)) {
      scan.conflicts.push_back(other);
    } else if (ordered && access.writes && Covers(access, *other)) {
      scan.covered.push_back(other);
    }
    if (!IsRun(*other) && ++scan.rectangles > kMostRectangles) return scan.all_ordered = false;
    return scan.conflicts.size() < kMostConflicts;
  });
}

void AccessMap::AddWrite(Access& access, Scan& scan) {
  Search(writers_, access, scan);
  Search(readers_, access, scan);
  access.place = writers_.Insert(access.range, &access);
  if (!guarded_.Overlaps(access.range)) return;
  const Stamp stamp = access.command->stamp;
  std::erase_if(guards_, [&](Stamp guard) { return access.command->Follows(guard); });
  guards_.push_back(stamp);
  if (guards_.size() > kMostGuards) guarded_ = {};
}

bool AccessMap::FollowsAllWriters(const Access& access) const {
  return guarded_.Contains(access.range) &&
         std::ranges::all_of(guards_, [&](Stamp guard) { return access.command->Follows(guard); });
}

void AccessMap::AddRead(Access& access, Scan& scan) {
  const Command& command = *access.command;
  if (!writers_.empty() && !FollowsAllWriters(access)) {
    Search(writers_, access, scan);
    if (scan.all_ordered) {
      guarded_ = access.range;
      guards_.clear();
      // Readers that run side by side share their prerequisites.
      const bool writes_here = std::ranges::any_of(command.accesses, [&](const Access& own) {
        return own.writes && own.place && own.range.Overlaps(access.range) && own.space == this;
      });
      if (writes_here || command.prerequisites.size() > kMostGuards) {
        guards_.push_back(command.stamp);
      } else {
        for (const CommandPtr& earlier : command.prerequisites) guards_.push_back(earlier->stamp);
      }
    }
  }
  access.place = readers_.Insert(access.range, &access, command.stamp.lane);
  size_t looked_at = 0;
  readers_.ForEachLike(*access.place, [&](Access* other) {
    if (other->command != &command && Covers(access, *other)) scan.covered.push_back(other);
    return ++looked_at < 2 * kKeptBehindKernel;
  });
}

void AccessMap::Remove(Access& access) {
  if (!access.place) return;
  (access.writes ? writers_ : readers_).Erase(*access.place);
  access.place.reset();
}

const Access* AccessMap::FindPending(Range range, bool only_writes) const {
  const Access* found = nullptr;
  const auto take = [&found](const Access* access) {
    if (!access->command->IsKnownComplete()) found = access;
    return found == nullptr;
  };
  writers_.ForEach(range, take);
  if (found == nullptr && !only_writes) readers_.ForEach(range, take);
  return found;
}

Commands AccessMap::CommandsOn(Range range) const {
  Commands commands;
  for (const Index* index : {&writers_, &readers_}) {
    index->ForEach(range, [&commands](const Access* access) {
      commands.push_back(access->command->shared_from_this());
      return true;
    });
  }
  return commands;
}

}  // namespace clrig::internal::check
