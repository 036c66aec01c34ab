#include "fakes/engine/llvm/helper/watch/inspector.h"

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

void Inspector::Begin(GlobalWatch& watch, size_t thread, size_t threads) {
  addresses_.Clear();
  log_.Clear();
  group_calls_.Clear();
  races_.Clear();
  timeline_.Begin(watch.floor(), thread, threads);
  handovers_.Begin(watch.chains());
  definedness_.Begin(watch.causes());
  failures_ = slow_marks_ = 0;
}

void Inspector::BeginGroup(uint64_t position) {
  if (!scene_.sees_all) return;
  local_.BeginGroup();
  timeline_.BeginGroup(position);
  if (scene_.plan->manner.synchronizes) handovers_.BeginGroup();
}

void Inspector::PassStop(const Stop& stop, bool has_diverged) {
  const uint32_t computed = group_calls_.Settle(has_diverged);
  // A collective function orders no memory.
  if (!scene_.sees_all || stop.kind == Stop::Kind::kCollective) return;
  if (stop.kind == Stop::Kind::kWait) return timeline_.PassWait();
  const uint32_t fences = stop.fences == Stop::kComputedFences ? computed : stop.fences;
  timeline_.PassBarrier(fences);
  if (scene_.plan->manner.synchronizes) handovers_.PassBarrier(fences);
}

void Inspector::PassSubGroupBarrier(uint64_t first, uint64_t end, uint32_t fences) {
  if (!scene_.sees_all) return;
  timeline_.PassSubGroupBarrier(first, fences);
  if (scene_.plan->manner.synchronizes) handovers_.PassSubGroupBarrier(first, end, fences);
}

void Inspector::EndGroup() {
  group_calls_.Settle(false);
  if (!scene_.sees_all) return;
  group_calls_.EndGroup();
  timeline_.EndGroup();
}

uint64_t Inspector::SizeOf(uint64_t object) const {
  if (object == Bounds::kNoObject) return 0;
  return object < Bounds::kFirstVariable
             ? scene_.objects[object].size
             : scene_.plan->variables[object - Bounds::kFirstVariable].size;
}

bool Inspector::IsInside(const Touch& touch) const {
  const uint64_t size = SizeOf(touch.object);
  return touch.offset < size && touch.size <= size - touch.offset;
}

bool Inspector::IsReadOnly(uint64_t object) const {
  if (object < Bounds::kFirstVariable) return scene_.objects[object].read_only;
  return scene_.plan->variables[object - Bounds::kFirstVariable].space == AddressSpace::kConstant;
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
  const Site& site = scene_.plan->sites[place.site];
  const auto touch_of = [&] {
    return Touch{site.access,
                 origin.bounds->object,
                 address - origin.base + origin.bounds->lead,
                 size,
                 place,
                 memory};
  };
  Touch touch = touch_of();
  const bool writes = Writes(site.access);
  const bool is_guess = origin.bounds->is_guess != 0;
  if (is_guess && (!IsInside(touch) || (writes && IsReadOnly(touch.object)))) {
    origin = Reconsider(address, origin, touch);
    touch = touch_of();
  }
  if (!IsInside(touch)) {
    // The C++ library has memory of its own, as for a string.
    const bool may_be_foreign =
        site.is_of_library && is_guess && touch.object >= Bounds::kFirstVariable;
    if (!may_be_foreign) return JudgeOutside(touch);
    scene_.state->parcel.undefined = {};
    return memory;
  }
  if (((address - origin.base + origin.bounds->skew) & (site.alignment - 1)) != 0) {
    log_.Note(FaultKind::kMisaligned, false, touch, {static_cast<int64_t>(site.alignment)});
    if (writes) return ++failures_ > kMostFailures ? nullptr : Divert(touch);
  }
  if (writes && IsReadOnly(touch.object)) {
    log_.Note(FaultKind::kReadOnly, false, touch);
    std::byte* const copy = Divert(touch);
    return copy == nullptr ? nullptr : static_cast<std::byte*>(std::memcpy(copy, memory, size));
  }
  if (touch.object < Bounds::kFirstVariable && scene_.objects[touch.object].marks)
    Mark(touch, is_guess);
  if (scene_.sees_all && site.passage != Passage::kBeside) Watch(touch);
  return memory;
}

std::byte* Inspector::JudgeOutside(const Touch& touch) {
  const uint64_t size = SizeOf(touch.object);
  const bool is_null = touch.object < Bounds::kFirstVariable && size == 0;
  const bool is_wild = touch.object == Bounds::kNoObject || is_null;
  const bool is_mild = !is_wild && !Writes(touch.access) && touch.size <= kNearby &&
                       touch.offset + kNearby < size + 2 * kNearby;
  log_.Note(is_wild ? FaultKind::kWild : FaultKind::kOutside, is_mild, touch);
  std::byte* const scratch = Divert(touch, is_mild);
  if (scratch == nullptr || (!is_mild && ++failures_ > kMostFailures)) return nullptr;
  if (!Reads(touch.access)) return scratch;
  // A vector may be partly inside.
  for (uint64_t i = 0; i < touch.size; ++i) {
    const uint64_t offset = touch.offset + i;
    scratch[i] = offset < size ? touch.memory[i] : ByteOutside(scene_.state->poison[0], offset);
    if (offset < size && is_mild && touch.object < Bounds::kFirstVariable) {
      if (const Marks& marks = scene_.objects[touch.object].marks)
        marks.Set(touch.access, offset, 1);
    }
  }
  return scratch;
}

void Inspector::Watch(Touch touch) {
  const Site& site = scene_.SiteOf(touch);
  const std::byte* value = scene_.state->parcel.value.data();
  if (site.passage != Passage::kParcel) {
    uintptr_t address = 0;
    std::memcpy(&address, value, sizeof(address));
    value = reinterpret_cast<const std::byte*>(address);
  }
  const Access meant = touch.access;
  if (site.update == Update::kCompare && std::memcmp(touch.memory, value, touch.size) != 0)
    touch.access = Access::kAtomicRead;

  const LocalMemory::Piece* const piece = local_.Find(touch.object);
  const Cells* cells = piece != nullptr && site.sharing.may_race ? &piece->cells : nullptr;
  if (piece == nullptr && touch.object < Bounds::kFirstVariable)
    cells = &scene_.objects[touch.object].cells;
  // A private pointer's site has no place in a cell.
  if (cells != nullptr && *cells && touch.place.site + 1 < uint64_t{1} << scene_.plan->site_bits)
    races_.Watch(touch, *cells, value);
  definedness_.Watch(touch);
  if (!site.sharing.synchronizes) return;
  // Another thread may yet make it succeed.
  if (scene_.is_concurrent) touch.access = meant;
  handovers_.Atomic(touch, piece != nullptr ? Domain::kLocal : Domain::kGlobal);
}

void Inspector::Mark(const Touch& touch, bool is_guess) {
  const Object& object = scene_.objects[touch.object];
  // Devices give back what a launch has itself written, and update any memory.
  if (object.write_only && Reads(touch.access)) {
    const bool is_mild = Writes(touch.access) || object.marks.Has(Writes, touch.offset, touch.size);
    // The classes that stand for wide integers look at what they have just stored.
    if (!is_mild || !scene_.SiteOf(touch).is_of_library)
      log_.Note(FaultKind::kWriteOnly, is_mild, touch);
  }
  for (const size_t index : object.rivals) {
    const Object& rival = scene_.objects[index];
    const int64_t begin = static_cast<int64_t>(touch.offset) + (object.begin - rival.begin);
    const int64_t first = std::max<int64_t>(begin, 0);
    const int64_t count =
        std::min(begin + static_cast<int64_t>(touch.size), static_cast<int64_t>(rival.size)) -
        first;
    if (is_guess || count <= 0) continue;
    // No compiler moves a store before the load that it needs, so working in place does no harm.
    if (rival.marks.Has(Writes, first, count)) {
      log_.Note(FaultKind::kAliased, false, touch, {static_cast<int64_t>(index)});
    } else if (Writes(touch.access) && rival.marks.Has(Reads, first, count)) {
      log_.Note(FaultKind::kAliased, true, touch, {static_cast<int64_t>(index)});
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
  const Touch touch{scene_.plan->sites[place.site].access, bounds.object, offset + bounds.lead, 1,
                    place};
  // Outside the object, the access itself is reported.
  if (IsInside(touch)) log_.Note(FaultKind::kBadIndex, true, touch, {index, length});
}

bool Inspector::NoteImageAccess(size_t argument, Access access, const ImageAccess& touched,
                                uint32_t site, ImageTaint& taint) {
  const Object& object = scene_.objects[argument];
  const uint64_t pixel_size = object.image.layout.pixel_size;
  const Place place{site, scene_.state->local_id[0]};
  const bool is_watched = object.shadow != nullptr;
  for (size_t i = 0; (object.marks || is_watched) && i < touched.count; ++i) {
    const Touch touch{access,     argument, touched.offsets[i],
                      pixel_size, place,    object.begin + touched.offsets[i]};
    if (object.marks) object.marks.Set(access, touch.offset, pixel_size);
    if (object.cells) races_.Watch(touch, object.cells, touched.replaced.data(), true);
    if (!is_watched) continue;
    if (Writes(access)) {
      definedness_.WritePixel(touch, taint);
    } else if (const ImageTaint read = definedness_.ReadPixel(touch); read.lanes != 0) {
      taint = {read.tag, taint.lanes | read.lanes};
    }
  }
  using Misuse = ImageAccess::Misuse;
  if (touched.misuse == Misuse::kNone || scene_.request->scrutiny == Scrutiny::kNone) return true;
  const Touch touch{access, argument, 0, pixel_size, place};
  if (touched.misuse != Misuse::kOutside) {
    const bool is_mild =
        touched.misuse != Misuse::kImageType && touched.misuse != Misuse::kChannelType;
    log_.Note(FaultKind::kImageMisuse, is_mild, touch, {static_cast<int64_t>(touched.misuse)});
    return true;
  }
  if (scene_.sees_all && !Writes(access)) taint = definedness_.ReadOutsideImage(touch);
  log_.Note(FaultKind::kOutsideImage, !Writes(access), touch, touched.pixel);
  return !Writes(access) || ++failures_ <= kMostFailures;
}

// Gives other memory, in which a private variable's shadow is as far away as it would have been.
std::byte* Inspector::Divert(const Touch& touch, bool is_undefined) {
  if (touch.size > kLargestScratch) return nullptr;
  const uint64_t size = SizeOf(touch.object);
  const uint64_t distance =
      scene_.SiteOf(touch).passage == Passage::kBeside ? ShadowDistance(size) : 0;
  std::byte* const scratch =
      scratch_[next_scratch_++ % scratch_.size()].Reserve(touch.size + distance);
  if (scene_.sees_all) definedness_.Divert(touch, scratch, size, is_undefined);
  return scratch;
}

}  // namespace clrig::internal::helper
