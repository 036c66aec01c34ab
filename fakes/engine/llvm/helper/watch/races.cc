#include "fakes/engine/llvm/helper/watch/races.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>

namespace clrig::internal::helper {
namespace {

uint64_t Lock(uint64_t& bits) {
  const std::atomic_ref shared(bits);
  for (uint64_t before = 0;; std::this_thread::yield()) {
    before = shared.fetch_or(cell::kLocked, std::memory_order_acquire);
    if ((before & cell::kLocked) == 0) return before;
  }
}

bool IsSameValue(const Touch& touch, const std::byte* value) {
  return value != nullptr ? std::memcmp(touch.memory, value, touch.size) == 0
                          : std::all_of(touch.memory, touch.memory + touch.size,
                                        [](std::byte each) { return each == std::byte{0}; });
}

bool HasBarrierBetween(const Site& one, const Site& other) {
  return (one.sharing.stretches & other.sharing.stretches) == 0;
}

bool IsConcurrent(Relation relation) { return relation > Relation::kOrdered; }

}  // namespace

void Races::Clear() {
  reported_.clear();
  rivals_.clear();
}

const Sharing& Races::SharingOf(const Record& record) const {
  return scene_.plan->sites[record.site()].sharing;
}

Races::Record Races::Unpack(uint64_t bits) const {
  const unsigned site_bits = scene_.plan->site_bits;
  const auto field = [&](unsigned shift) {
    return static_cast<uint32_t>(bits >> shift & ((uint64_t{1} << site_bits) - 1));
  };
  return {bits & ~uint64_t{0} << cell::StampShift(site_bits), field(cell::kReadShift),
          field(cell::WriteShift(site_bits)), (bits & cell::kSpecial) != 0};
}

uint64_t Races::Pack(const Record& record) const {
  return record.stamp | uint64_t{record.write} << cell::WriteShift(scene_.plan->site_bits) |
         uint64_t{record.read} << cell::kReadShift | (record.is_special ? cell::kSpecial : 0);
}

void Races::Watch(const Touch& touch, const Cells& cells, const std::byte* value, bool is_stored) {
  const Sharing& sharing = scene_.SiteOf(touch).sharing;
  const uint64_t index = scene_.IndexOf(touch.place);
  const uint32_t field = touch.place.site + 1;
  const bool writes = Writes(touch.access);
  Visit visit{touch,
              cells,
              value,
              index,
              {timeline_.StampOf(cells.domain, index, sharing.is_copy), writes ? 0 : field,
               writes ? field : 0, IsAtomic(touch.access) || sharing.is_copy || sharing.is_seed}};
  first_fault_ = log_.faults().size();
  if (sharing.is_stepped && touch.access == Access::kWrite) {
    stepped_writes_.resize(std::max<size_t>(stepped_writes_.size(), index + 1));
    stepped_writes_[index] = {step_, touch.address(), touch.address() + touch.size};
  }
  const bool is_shared = scene_.is_concurrent && cells.domain != Domain::kLocal;
  for (uint64_t done = 0; done < touch.size; done += visit.touch.size) {
    const uint64_t offset = touch.address() + done - cells.start;
    const size_t number = offset >> cells.shift;
    visit.touch.memory = touch.memory + done;
    visit.touch.offset = touch.offset + done;
    visit.touch.size = std::min(touch.size - done, ((number + 1) << cells.shift) - offset);
    visit.value = value == nullptr ? nullptr : value + done;
    uint64_t& bits = cells.latest[number];
    const uint64_t updated = Update(visit, number, is_shared ? Lock(bits) : bits);
    // Whoever sees the cell must find its value in memory.
    if (is_shared && touch.access == Access::kWrite && !is_stored) {
      value == nullptr ? std::memset(visit.touch.memory, 0, visit.touch.size)
                       : std::memmove(visit.touch.memory, visit.value, visit.touch.size);
    }
    std::atomic_ref(bits).store(updated, std::memory_order_release);
  }
}

uint64_t Races::Update(const Visit& visit, size_t number, uint64_t bits) {
  const Domain domain = visit.cells.domain;
  Record record = visit.record;
  const bool is_plain_write = visit.touch.access == Access::kWrite;
  const size_t count = bits < timeline_.clock(domain).floor ? 0 : (bits & cell::kOthers) + 1;
  if (count == 0 && record.write != 0) return Pack(record);
  History history;
  for (size_t i = 0; i < count; ++i) {
    Record earlier = Unpack(i == 0 ? bits : visit.cells.Earlier(number, i));
    if (earlier.stamp == record.stamp && !earlier.is_special && !IsAtomic(visit.touch.access)) {
      // It reads what it has read or written before, which has been judged.
      if (record.write == 0 && (earlier.write != 0 || !record.is_special)) return bits;
      if (record.write != 0) record.read = earlier.read;
    }
    earlier.relation = timeline_.RelationOf(domain, earlier.stamp, SharingOf(earlier).is_copy,
                                            visit.index, SharingOf(record).is_copy);
    // Whatever races with one that is dropped would race with the new one too.
    const bool is_gone = earlier.relation == Relation::kOrdered && domain == Domain::kLocal;
    if (!(IsOrdered(visit, earlier) && (is_gone || is_plain_write || IsAlike(earlier, record))))
      history.records[history.count++] = earlier;
  }
  Add(history, record, domain);
  for (size_t i = 1; i < history.count; ++i)
    visit.cells.Earlier(number, i) = Pack(history.records[i]);
  return Pack(history.records[0]) | (history.count - 1) | OpennessOf(history, domain);
}

// Reports a race, if it is one.
bool Races::IsOrdered(const Visit& visit, const Record& earlier) {
  if (!IsConcurrent(earlier.relation)) return true;
  const bool wrote_before = earlier.write != 0 && Judge(visit, earlier, earlier.write - 1, true);
  return wrote_before || (earlier.read != 0 && Judge(visit, earlier, earlier.read - 1, false));
}

// Returns whether atomic functions have ordered the two.
bool Races::Judge(const Visit& visit, const Record& earlier, uint32_t site, bool wrote) {
  const Touch& touch = visit.touch;
  if (!wrote && !Writes(touch.access)) return false;
  const Site& theirs = scene_.plan->sites[site];
  if (IsAtomic(theirs.access) && IsAtomic(touch.access) &&
      AreInScope(visit, earlier, theirs.sharing.scope))
    return false;
  // Two updates in one step may well store one value, and one of them is lost.
  if (theirs.access == Access::kWrite && touch.access == Access::kWrite &&
      IsSameValue(touch, visit.value) &&
      !(theirs.sharing.is_update && IsOfThisStep(visit, earlier, site)))
    return false;
  if (first_fault_ == log_.faults().size() &&
      reported_.contains({touch.place.site, site, touch.object, false}))
    return false;
  const Ordering ordering = scene_.plan->manner.synchronizes
                                ? handovers_.OrderingOf(visit.cells.domain, earlier.stamp,
                                                        IsAtomic(theirs.access), visit.index)
                                : Ordering::kNone;
  if (ordering == Ordering::kSure) return true;
  Excuse excuse = ExcuseFor(visit, earlier, site);
  if (excuse == Excuse::kNone && ordering != Ordering::kNone)
    excuse = ordering == Ordering::kByHabit ? Excuse::kFenceAndAtomic : Excuse::kTooManyReleases;
  Report(visit, earlier, site, wrote, excuse);
  return ordering == Ordering::kByHabit;
}

// Whether the scope of each of two atomic functions includes the other's work-item.
bool Races::AreInScope(const Visit& visit, const Record& earlier, MemoryScope theirs) const {
  const MemoryScope ours = scene_.SiteOf(visit.touch).sharing.scope;
  if (earlier.relation == Relation::kOtherGroup) return SpansGroups(theirs) && SpansGroups(ours);
  return (theirs != MemoryScope::kSubGroup && ours != MemoryScope::kSubGroup) ||
         timeline_.IsOfSubGroup(earlier.stamp, visit.index);
}

bool Races::IsOfThisStep(const Visit& visit, const Record& earlier, uint32_t site) const {
  const uint64_t index = timeline_.IndexIn(earlier.stamp);
  if (site != visit.touch.place.site || earlier.relation != Relation::kSameGroup ||
      index >= stepped_writes_.size())
    return false;
  const auto [step, begin, end] = stepped_writes_[index];
  return step == step_ && visit.touch.address() >= begin && visit.touch.address() < end;
}

Excuse Races::ExcuseFor(const Visit& visit, const Record& earlier, uint32_t site) const {
  const Site& theirs = scene_.plan->sites[site];
  const Site& ours = scene_.SiteOf(visit.touch);
  if ((theirs.sharing.is_seed && IsAtomic(ours.access)) ||
      (ours.sharing.is_seed && IsAtomic(theirs.access)))
    return Excuse::kFirstGuess;
  if (earlier.relation == Relation::kAcrossWait) return Excuse::kWaitAsBarrier;
  if (earlier.relation == Relation::kSameGroup && theirs.sharing.feeds_local &&
      HasBarrierBetween(theirs, ours))
    return Excuse::kReadIntoLocal;
  const uint64_t width = scene_.request->lockstep_width;
  // Of two writes in one step, any may win.
  if (earlier.relation == Relation::kSameGroup && theirs.sharing.is_stepped &&
      ours.sharing.is_stepped &&
      (ours.sharing.is_rechecked || !IsOfThisStep(visit, earlier, site)) &&
      timeline_.IndexIn(earlier.stamp) / width == visit.index / width)
    return Excuse::kInStep;
  return Excuse::kNone;
}

void Races::Report(const Visit& visit, const Record& earlier, uint32_t site, bool wrote,
                   Excuse excuse) {
  const Touch& touch = visit.touch;
  const Domain domain = visit.cells.domain;
  const bool is_mild = excuse != Excuse::kNone;
  if (!reported_.insert({touch.place.site, site, touch.object, is_mild}).second) {
    // The two accesses may have more than one cell in common.
    for (auto each = rivals_.rbegin(); each != rivals_.rend() && each->fault >= first_fault_;
         ++each) {
      SeenFault& fault = log_.faults()[each->fault];
      if (each->stamp == earlier.stamp &&
          static_cast<uint64_t>(fault.offset) + fault.size == touch.offset)
        fault.size += touch.size;
    }
    return;
  }
  const Site& theirs = scene_.plan->sites[site];
  const bool lacks_flag = earlier.relation != Relation::kOtherGroup &&
                          timeline_.HasLooseBarrier(domain) &&
                          HasBarrierBetween(theirs, scene_.SiteOf(touch));
  const AddressSpace space =
      domain == Domain::kLocal ? AddressSpace::kLocal : AddressSpace::kGlobal;
  SeenFault& fault =
      log_.Add(SeenFault::Kind::kRace, is_mild, touch,
               {static_cast<int64_t>(excuse), static_cast<int64_t>(space), lacks_flag ? 1 : 0});
  const Access access = IsAtomic(theirs.access) && !wrote ? Access::kAtomicRead : theirs.access;
  fault.other = {access, theirs.sharing.is_copy, theirs.lines,
                 log_.WorkItem(timeline_.IndexIn(earlier.stamp)), log_.Group()};
  // The engine has made the copy early.
  if (theirs.sharing.is_copy && earlier.relation == Relation::kSameGroup &&
      group_calls_.IsAhead(domain, earlier.stamp, visit.index)) {
    std::swap(fault.access, fault.other->access);
    std::swap(fault.is_copy, fault.other->is_copy);
    std::swap(fault.lines, fault.other->lines);
    std::swap(fault.work_item, fault.other->work_item);
  }
  rivals_.push_back(
      {log_.faults().size() - 1, earlier.stamp, earlier.relation == Relation::kOtherGroup});
}

// Whether they have the same rivals.
bool Races::IsAlike(const Record& a, const Record& b) const {
  if ((a.write != 0) != (b.write != 0) || a.is_special != b.is_special) return false;
  if (!a.is_special) return true;
  const auto traits = [&](const Record& record) {
    const Sharing& sharing = SharingOf(record);
    return std::tuple(sharing.is_copy, sharing.is_seed, SpansGroups(sharing.scope),
                      sharing.scope == MemoryScope::kSubGroup);
  };
  return traits(a) == traits(b);
}

// Of records that are alike, two of different work-items do for all, and better two of different
// groups: any later access is another's than one of them.
void Races::Add(History& history, const Record& record, Domain domain) const {
  Record* const begin = history.records.begin();
  std::array<Record*, 2> alike{};
  for (Record* each = begin; each != begin + history.count; ++each) {
    if (IsAlike(*each, record)) alike = {alike[0] == nullptr ? each : alike[0], each};
  }
  if (alike[0] != nullptr && !Interleaves(domain) && (record.write == 0 || record.is_special))
    return;
  Record* spare = begin + std::min(history.count, Cells::kMostRecords - 1);
  if (alike[0] != alike[1]) {
    const auto distance = [&](const Record* each) {
      if (each->relation == Relation::kOtherGroup) return 2;
      const bool is_apart = scene_.plan->manner.has_sub_group_barriers &&
                            IsConcurrent(each->relation) &&
                            !timeline_.IsOfSubGroup(each->stamp, timeline_.IndexIn(record.stamp));
      return is_apart ? 1 : 0;
    };
    spare = distance(alike[0]) > distance(alike[1]) ? alike[1] : alike[0];
  } else if (history.count < Cells::kMostRecords) {
    ++history.count;
  }
  std::move_backward(begin, spare, spare + 1);
  *begin = record;
}

bool Races::Interleaves(Domain domain) const {
  return scene_.plan->manner.interleaves[static_cast<size_t>(domain)] ||
         (scene_.is_concurrent && domain != Domain::kLocal);
}

// Which reads may pass without a word, since they have no rival here and would add nothing.
uint64_t Races::OpennessOf(const History& history, Domain domain) const {
  size_t readers = 0;
  bool has_foreign_reader = false;
  bool has_own_reader = false;
  bool has_write = false;
  for (size_t i = 0; i < history.count; ++i) {
    const Record& record = history.records[i];
    if (record.write != 0 && record.relation != Relation::kOrdered) return 0;
    has_write |= record.write != 0;
    if (record.write != 0 || record.is_special || record.relation == Relation::kOrdered) continue;
    ++readers;
    (record.relation == Relation::kOtherGroup ? has_foreign_reader : has_own_reader) = true;
  }
  const bool is_settled = scene_.is_concurrent ? has_foreign_reader && has_own_reader : readers > 0;
  // A sub-group's barrier may order the readers that would stand for all, and not the others.
  const bool is_open =
      readers >= (Interleaves(domain) ? 2U : 1U) && !scene_.plan->manner.has_sub_group_barriers;
  return (is_open ? cell::kOpen : 0) |
         (is_settled && !has_write && !scene_.plan->manner.synchronizes ? cell::kOpenToAll : 0);
}

}  // namespace clrig::internal::helper
