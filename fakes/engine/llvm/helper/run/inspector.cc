#include "fakes/engine/llvm/helper/run/inspector.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace clrig::internal::helper {
namespace {

using FaultKind = SeenFault::Kind;

// Correct kernels are known to load this far outside an object, and not to use what they get.
constexpr uint64_t kNearby = uint64_t{64} << 10;

// A launch goes on after a fault has failed it, to show the faults of other lines too. A loop that
// the fault has made endless stops at this many.
constexpr uint64_t kMostFailures = uint64_t{1} << 20;
constexpr uint64_t kLargestScratch = uint64_t{256} << 20;

// What a read outside gets. Unlike poison these are numbers, as floats and as doubles, and they
// change with the poison, so that a result which comes from them can be told. Zero stays zero.
std::byte ByteOutside(uint32_t poison, uint64_t offset) {
  if (poison == 0) return std::byte{0};
  const uint64_t mixed = (offset / 4 + poison) * 0x9E3779B97F4A7C15;
  const uint32_t word = 0x3F814141 | (static_cast<uint32_t>(mixed >> 32) & 0x3E3E3E);
  return static_cast<std::byte>(word >> offset % 4 * 8);
}

}  // namespace

void Inspector::Begin(const LaunchRequest& request, const Plan& plan,
                      std::span<const Object> objects, const State& state) {
  plan_ = &plan;
  objects_ = objects;
  state_ = &state;
  scrutiny_ = request.scrutiny;
  addresses_.Clear();
  faults_.clear();
  noted_.clear();
  failures_ = slow_marks_ = 0;
}

uint64_t Inspector::SizeOf(uint64_t object) const {
  if (object == Bounds::kNoObject) return 0;
  return object < Bounds::kFirstVariable ? objects_[object].size
                                         : plan_->variables[object - Bounds::kFirstVariable].size;
}

bool Inspector::IsInside(const Touch& touch) const {
  const uint64_t size = SizeOf(touch.object);
  return touch.offset < size && touch.size <= size - touch.offset;
}

bool Inspector::IsReadOnly(uint64_t object) const {
  if (object < Bounds::kFirstVariable) return objects_[object].read_only;
  return plan_->variables[object - Bounds::kFirstVariable].space == AddressSpace::kConstant;
}

AddressBook::Found Inspector::Reconsider(uint64_t address, AddressBook::Found guess,
                                         const Touch& touch) const {
  for (const AddressBook::Found other : addresses_.Holding(address, touch.size)) {
    if (!Writes(touch.access) || !IsReadOnly(other.bounds->object)) return other;
  }
  return guess;
}

std::byte* Inspector::Judge(uint64_t address, AddressBook::Found origin, uint64_t size,
                            Place place) {
  auto* const memory = reinterpret_cast<std::byte*>(address);
  if (size == 0) return memory;
  const Site& site = plan_->sites[place.site];
  const auto touch_of = [&] {
    return Touch{site.access, origin.bounds->object, address - origin.base + origin.bounds->lead,
                 size, place};
  };
  Touch touch = touch_of();
  const bool writes = Writes(site.access);
  const bool is_guess = origin.bounds->is_guess != 0;
  if (is_guess && (!IsInside(touch) || (writes && IsReadOnly(touch.object)))) {
    origin = Reconsider(address, origin, touch);
    touch = touch_of();
  }
  if (!IsInside(touch)) return JudgeOutside(touch, memory);
  if (((address - origin.base + origin.bounds->skew) & (site.alignment - 1)) != 0) {
    Note(FaultKind::kMisaligned, false, touch, {static_cast<int64_t>(site.alignment)});
    if (writes) return ++failures_ > kMostFailures ? nullptr : Scratch(size);
  }
  if (writes && IsReadOnly(touch.object)) {
    Note(FaultKind::kReadOnly, false, touch);
    std::byte* const copy = Scratch(size);
    return copy == nullptr ? nullptr : static_cast<std::byte*>(std::memcpy(copy, memory, size));
  }
  if (touch.object < Bounds::kFirstVariable && objects_[touch.object].marks) Watch(touch, is_guess);
  return memory;
}

std::byte* Inspector::JudgeOutside(const Touch& touch, const std::byte* memory) {
  const uint64_t size = SizeOf(touch.object);
  const bool is_null = touch.object < Bounds::kFirstVariable && size == 0;
  const bool is_wild = touch.object == Bounds::kNoObject || is_null;
  const bool is_mild = !is_wild && !Writes(touch.access) && touch.size <= kNearby &&
                       touch.offset + kNearby < size + 2 * kNearby;
  Note(is_wild ? FaultKind::kWild : FaultKind::kOutside, is_mild, touch);
  std::byte* const scratch = Scratch(touch.size);
  if (scratch == nullptr || (!is_mild && ++failures_ > kMostFailures)) return nullptr;
  if (!Reads(touch.access)) return scratch;
  // A vector may be partly inside.
  for (uint64_t i = 0; i < touch.size; ++i) {
    const uint64_t offset = touch.offset + i;
    scratch[i] = offset < size ? memory[i] : ByteOutside(state_->poison[0], offset);
    if (offset < size && is_mild && touch.object < Bounds::kFirstVariable) {
      if (const Marks& marks = objects_[touch.object].marks) marks.Set(touch.access, offset, 1);
    }
  }
  return scratch;
}

void Inspector::Watch(const Touch& touch, bool is_guess) {
  const Object& object = objects_[touch.object];
  // Devices give back what a launch has itself written, and update any memory.
  if (object.write_only && Reads(touch.access)) {
    Note(FaultKind::kWriteOnly,
         Writes(touch.access) || object.marks.Has(Writes, touch.offset, touch.size), touch);
  }
  for (const size_t index : object.rivals) {
    const Object& rival = objects_[index];
    const int64_t begin = static_cast<int64_t>(touch.offset) + (object.begin - rival.begin);
    const int64_t first = std::max<int64_t>(begin, 0);
    const int64_t count =
        std::min(begin + static_cast<int64_t>(touch.size), static_cast<int64_t>(rival.size)) -
        first;
    if (is_guess || count <= 0) continue;
    // No compiler moves a store before the load that it needs, so working in place does no harm.
    if (rival.marks.Has(Writes, first, count)) {
      Note(FaultKind::kAliased, false, touch, {static_cast<int64_t>(index)});
    } else if (Writes(touch.access) && rival.marks.Has(Reads, first, count)) {
      Note(FaultKind::kAliased, true, touch, {static_cast<int64_t>(index)});
    }
  }
  if (object.omits_own_results && !Writes(touch.access)) {
    for (uint64_t byte = touch.offset; byte < touch.offset + touch.size; ++byte) {
      if (!object.marks.Has(Writes, byte, 1)) object.marks.Set(touch.access, byte, 1);
    }
    return;
  }
  object.marks.Set(touch.access, touch.offset, touch.size);
  if (object.rivals.empty()) ++slow_marks_;
}

void Inspector::NoteBadIndex(int64_t index, int64_t length, uint64_t offset, const Bounds& bounds,
                             Place place) {
  const Touch touch{plan_->sites[place.site].access, bounds.object, offset + bounds.lead, 1, place};
  // Outside the object, the access itself is reported.
  if (IsInside(touch)) Note(FaultKind::kBadIndex, true, touch, {index, length});
}

bool Inspector::NoteImageAccess(size_t argument, Access access, const ImageAccess& touched,
                                uint32_t site) {
  const Object& object = objects_[argument];
  const uint64_t pixel_size = object.image.layout.pixel_size;
  for (size_t i = 0; object.marks && i < touched.count; ++i)
    object.marks.Set(access, touched.offsets[i], pixel_size);
  using Misuse = ImageAccess::Misuse;
  if (touched.misuse == Misuse::kNone || scrutiny_ == Scrutiny::kNone) return true;
  const Touch touch{access, argument, 0, pixel_size, {site, state_->local_id[0]}};
  if (touched.misuse != Misuse::kOutside) {
    const bool is_mild = !Writes(access) && touched.misuse != Misuse::kImageType &&
                         touched.misuse != Misuse::kChannelType;
    Note(FaultKind::kImageMisuse, is_mild, touch, {static_cast<int64_t>(touched.misuse)});
    return true;
  }
  Note(FaultKind::kOutsideImage, !Writes(access), touch, touched.pixel);
  return !Writes(access) || ++failures_ <= kMostFailures;
}

void Inspector::Note(SeenFault::Kind kind, bool is_mild, const Touch& touch,
                     const std::array<int64_t, 3>& details) {
  noted_.resize(plan_->sites.size());
  const uint32_t bit = 1U << (static_cast<unsigned>(kind) * 2 + (is_mild ? 1 : 0));
  if ((noted_[touch.place.site] & bit) != 0) return;
  noted_[touch.place.site] |= bit;
  const Site& site = plan_->sites[touch.place.site];
  SeenFault fault{.kind = kind,
                  .is_mild = is_mild,
                  .access = touch.access,
                  .offset = static_cast<int64_t>(touch.offset),
                  .size = touch.size,
                  .element_size = site.element_size,
                  .details = details,
                  .lines = site.lines};
  if (touch.object < Bounds::kFirstVariable) {
    fault.argument = touch.object;
  } else if (touch.object != Bounds::kNoObject) {
    fault.variable = plan_->variables[touch.object - Bounds::kFirstVariable];
  }
  for (size_t i = 0; i < 3; ++i) {
    fault.work_item[i] = state_->group_start[i] + (i == 0 ? touch.place.x : state_->local_id[i]);
    fault.group[i] = state_->group_id[i];
  }
  faults_.push_back(std::move(fault));
}

std::byte* Inspector::Scratch(uint64_t size) {
  if (size > kLargestScratch) return nullptr;
  return scratch_[next_scratch_++ % scratch_.size()].Reserve(size);
}

}  // namespace clrig::internal::helper
