#include "fakes/check/state/access_map.h"

#include <algorithm>
#include <utility>

namespace clrig::internal::check {
namespace {

// For one access. Past either, the search is given up.
constexpr size_t kMostRivals = 64;
constexpr size_t kMostVisits = 16'384;

constexpr size_t kMostGuards = 64;
constexpr size_t kReadersToReplace = 12;

bool IsRun(const Access& access) { return access.rect.ByteCount() == access.range.size(); }

bool Covers(const Access& later, const Access& earlier) {
  return IsRun(later) ? later.range.Contains(earlier.range) : later.rect == earlier.rect;
}

}  // namespace

AccessMap::Rivals AccessMap::Add(Access& access, bool looks_behind) {
  Scan scan{looks_behind};
  if (access.MayWrite()) {
    AddWrite(access, scan);
  } else {
    AddRead(access, scan);
  }
  const bool may_be_needed = !access.IsExact() || !access.command->accepted;
  for (Access* other : scan.covered) {
    Remove(*other);
    if (may_be_needed) access.replaced.push_back({other->command->shared_from_this(), other});
  }
  return std::move(scan.rivals);
}

void AccessMap::Accept(Access& access) {
  if (access.IsExact()) access.replaced = {};
}

void AccessMap::Withdraw(Access& access) {
  for (const auto& [command, earlier] : std::exchange(access.replaced, {})) {
    if (command->state != Command::State::kDone && !earlier->place) Insert(*earlier);
  }
  guarded_ = {};
}

void AccessMap::Insert(Access& access) {
  access.place = access.MayWrite()
                     ? writers_.Insert(access.range, &access)
                     : readers_.Insert(access.range, &access, access.command->stamp.lane);
}

void AccessMap::Search(const Index& index, const Access& access, Scan& scan) {
  index.ForEach(access.range, [&](Access* other) {
    if (other->command == access.command) return true;
    const bool ordered = access.command->Follows(other->command->stamp);
    scan.all_ordered &= ordered;
    if (!ordered && Overlap(other->rect, access.rect)) {
      scan.rivals.accesses.push_back(other);
      if (scan.looks_behind) SearchBehind(*other, access, scan);
    } else if (ordered && access.MayWrite() && Covers(access, *other)) {
      scan.covered.push_back(other);
    } else if (!IsRun(*other)) {
      // Rectangles side by side all overlap as ranges, and none replaces another.
      ++scan.visits;
    }
    if (scan.rivals.accesses.size() <= kMostRivals && scan.visits <= kMostVisits) return true;
    return scan.all_ordered = scan.rivals.are_all = false;
  });
}

void AccessMap::SearchBehind(const Access& kernel, const Access& access, Scan& scan) {
  for (std::vector stack = {&kernel}; !stack.empty();) {
    const Access& later = *stack.back();
    stack.pop_back();
    for (const auto& [command, earlier] : later.replaced) {
      if (scan.rivals.accesses.size() > kMostRivals || ++scan.visits > kMostVisits) return;
      scan.rivals.are_all &= !command->was_dropped;
      if (command->state == Command::State::kDone || command.get() == access.command ||
          access.command->Follows(command->stamp) || !(access.MayWrite() || earlier->MayWrite()) ||
          !Overlap(earlier->rect, access.rect))
        continue;
      scan.rivals.accesses.push_back(earlier);
      stack.push_back(earlier);
    }
  }
}

void AccessMap::AddWrite(Access& access, Scan& scan) {
  Search(writers_, access, scan);
  Search(readers_, access, scan);
  Insert(access);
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
        return own.MayWrite() && own.place && own.range.Overlaps(access.range) && own.space == this;
      });
      if (writes_here || command.prerequisites.size() > kMostGuards) {
        guards_.push_back(command.stamp);
      } else {
        for (const CommandPtr& earlier : command.prerequisites) guards_.push_back(earlier->stamp);
      }
    }
  }
  Insert(access);
  size_t looked_at = 0;
  readers_.ForEachLike(*access.place, [&](Access* other) {
    if (other->command != &command && Covers(access, *other)) scan.covered.push_back(other);
    return ++looked_at < kReadersToReplace;
  });
}

void AccessMap::Remove(Access& access) {
  if (!access.place) return;
  (access.MayWrite() ? writers_ : readers_).Erase(*access.place);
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

std::vector<const Access*> AccessMap::Pending() const {
  std::vector<const Access*> accesses;
  for (const Index* index : {&writers_, &readers_}) {
    index->ForEach({0, SIZE_MAX}, [&accesses](const Access* access) {
      accesses.push_back(access);
      return true;
    });
  }
  for (size_t i = 0; i < accesses.size(); ++i) {
    for (const auto& [command, earlier] : accesses[i]->replaced) {
      if (command->state != Command::State::kDone) accesses.push_back(earlier);
    }
  }
  std::ranges::sort(accesses, {}, [](const Access* access) { return access->command->stamp.time; });
  return accesses;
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
