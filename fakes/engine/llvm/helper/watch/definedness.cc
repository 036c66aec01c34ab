#include "fakes/engine/llvm/helper/watch/definedness.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <mutex>
#include <string_view>

#include "fakes/engine/llvm/helper/watch/region_shadow.h"

namespace clrig::internal::helper {
namespace {

bool IsAllDefined(const uint8_t* shadow, size_t size) {
  return std::all_of(shadow, shadow + size, std::logical_not<>());
}

}  // namespace

void Definedness::Begin(Causes& causes) {
  causes_ = &causes;
  last_tag_ = 0;
}

uint32_t Definedness::TagOf(const Causes::Cause& cause) {
  if (last_tag_ == 0 || cause != last_cause_) last_tag_ = causes_->TagOf(last_cause_ = cause);
  return last_tag_;
}

uint32_t Definedness::Stored(uint32_t tag, uint32_t site) {
  Causes::Cause cause = causes_->Of(tag);
  cause.stored_by = site;
  return TagOf(cause);
}

uint32_t& Definedness::PrivateTag(const Touch& touch) const {
  const uint64_t distance = ShadowDistance(scene_.VariableOf(touch.object)->size);
  return *reinterpret_cast<uint32_t*>(touch.address() - touch.offset + 2 * distance);
}

uint32_t Definedness::Read(const Touch& touch, uint8_t* shadow) {
  const Variable* const variable = scene_.VariableOf(touch.object);
  if (LocalMemory::Piece* const piece = local_.Find(touch.object)) {
    std::memcpy(shadow, piece->shadow() + touch.offset, touch.size);
    uint32_t tag = 0;
    for (size_t i = 0; i < touch.size; ++i) {
      if (shadow[i] == 0) continue;
      const uint32_t stored = piece->tags.empty() ? 0 : piece->tags[touch.offset + i];
      // An earlier group's data would be right by chance.
      if (stored == 0) touch.memory[i] = PoisonAt(scene_.request->poison, &touch.memory[i]);
      if (tag == 0) tag = stored != 0 ? stored : TagOf({.object = touch.object});
    }
    return tag;
  }
  if (variable != nullptr && variable->space == AddressSpace::kPrivate) {
    std::memcpy(shadow, touch.memory + ShadowDistance(variable->size), touch.size);
    return PrivateTag(touch);
  }
  if (RegionShadow* const region =
          variable == nullptr ? scene_.objects[touch.object].shadow : nullptr)
    return region->Read(touch.memory, touch.size, shadow);
  std::memset(shadow, 0, touch.size);
  return 0;
}

// `shadow` is null if all is defined.
void Definedness::WriteAsIs(const Touch& touch, const uint8_t* shadow, uint32_t tag, uint64_t key) {
  const auto copy_to = [&](void* target) {
    shadow == nullptr ? std::memset(target, 0, touch.size)
                      : std::memcpy(target, shadow, touch.size);
  };
  const Variable* const variable = scene_.VariableOf(touch.object);
  if (LocalMemory::Piece* const piece = local_.Find(touch.object)) {
    copy_to(piece->shadow() + touch.offset);
    if (shadow == nullptr) return;
    piece->tags.resize(ShadowDistance(piece->size));
    std::fill_n(&piece->tags[touch.offset], touch.size, tag);
  } else if (variable != nullptr && variable->space == AddressSpace::kPrivate) {
    copy_to(touch.memory + ShadowDistance(variable->size));
    if (shadow != nullptr) PrivateTag(touch) = tag;
  } else if (RegionShadow* const region =
                 variable == nullptr ? scene_.objects[touch.object].shadow : nullptr) {
    region->Write(touch.memory, touch.size, shadow, tag, key);
  }
}

// Padding becomes defined. Data counts as stored by this site, and what may be either as only
// moved.
void Definedness::Write(const Touch& touch, uint8_t* shadow, uint32_t tag) {
  const std::string_view roles = scene_.SiteOf(touch).byte_roles;
  if (shadow == nullptr || IsAllDefined(shadow, touch.size)) {
    Touch whole = touch;
    whole.size = std::max<uint64_t>(touch.size, roles.size());
    return WriteAsIs(whole, nullptr, 0);
  }
  const auto role_of = [&](size_t i) {
    return roles.empty() ? kValueByte : roles[i % roles.size()];
  };
  for (size_t begin = 0, end = 0; begin < touch.size; begin = end) {
    const char role = role_of(begin);
    while (end < touch.size && role_of(end) == role) ++end;
    const Touch part{touch.access, touch.object, touch.offset + begin,
                     end - begin,  touch.place,  touch.memory + begin};
    if (role == kPaddingByte || IsAllDefined(shadow + begin, part.size)) {
      WriteAsIs(part, nullptr, 0);
    } else if (role == kValueByte) {
      WriteAsIs(part, shadow + begin, Stored(tag, touch.place.site),
                StoreKey(touch.place.site, tag));
    } else {
      WriteAsIs(part, shadow + begin, tag);
    }
  }
}

void Definedness::Modify(const Touch& touch) {
  Parcel& parcel = scene_.state->parcel;
  std::array<uint8_t, Parcel::kSize> before;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  uint32_t tag = Read(touch, before.data());
  // Other threads may be defining other bits of the same bytes.
  static std::mutex updates;
  std::unique_lock lock(updates, std::defer_lock);
  if (scene_.is_concurrent && !IsAllDefined(before.data(), touch.size)) {
    lock.lock();
    tag = Read(touch, before.data());
  }
  const bool was_defined = IsAllDefined(before.data(), touch.size);
  if (!was_defined || !IsAllDefined(parcel.undefined.data(), touch.size)) {
    const Update update = scene_.SiteOf(touch).update;
    for (size_t i = 0; update != Update::kExchange && i < touch.size; ++i) {
      const auto operand = static_cast<uint8_t>(parcel.value[i]);
      const int kept = update == Update::kAnd ? operand : update == Update::kOr ? ~operand : 0xFF;
      parcel.undefined[i] |= before[i] & kept;
    }
    Write(touch, parcel.undefined.data(),
          was_defined || update == Update::kExchange ? parcel.tag : tag);
  }
  std::copy_n(before.begin(), touch.size, parcel.undefined.begin());
  parcel.tag = tag;
}

void Definedness::Watch(const Touch& touch) {
  Parcel& parcel = scene_.state->parcel;
  const bool writes = Writes(touch.access);
  switch (scene_.SiteOf(touch).passage) {
    case Passage::kBeside:
      return;
    case Passage::kParcel:
      if (touch.access == Access::kAtomicUpdate) return Modify(touch);
      if (writes) return Write(touch, parcel.undefined.data(), parcel.tag);
      parcel.tag = Read(touch, parcel.undefined.data());
      return;
    case Passage::kBulk:
      carried_.resize(touch.size);
      if (writes) return Write(touch, carried_.data(), carried_tag_);
      carried_tag_ = Read(touch, carried_.data());
      return;
    case Passage::kOpaque:
      if (writes) Write(touch, nullptr, 0);
      return;
  }
}

void Definedness::Divert(const Touch& touch, std::byte* scratch, uint64_t object_size,
                         bool is_undefined) {
  const Passage passage = scene_.SiteOf(touch).passage;
  if (!Reads(touch.access) || passage == Passage::kOpaque) return;
  Parcel& parcel = scene_.state->parcel;
  if (passage == Passage::kBulk) carried_.resize(touch.size);
  uint8_t* const shadow = passage == Passage::kParcel ? parcel.undefined.data()
                          : passage == Passage::kBulk
                              ? carried_.data()
                              : reinterpret_cast<uint8_t*>(scratch + ShadowDistance(object_size));
  for (uint64_t i = 0; i < touch.size; ++i)
    shadow[i] = is_undefined && touch.offset + i >= object_size ? 0xFF : 0;
  if (!is_undefined) return;
  (passage == Passage::kParcel ? parcel.tag
   : passage == Passage::kBulk ? carried_tag_
                               : PrivateTag(touch)) =
      TagOf({.object = touch.object, .read_outside = touch.place.site});
}

ImageTaint Definedness::ReadPixel(const Touch& touch) {
  PixelBytes shadow{};
  const uint32_t tag = Read(touch, shadow.data());
  return {tag, tag == 0 ? 0 : LanesWith(scene_.objects[touch.object].image, shadow)};
}

ImageTaint Definedness::ReadOutsideImage(const Touch& touch) {
  return {TagOf({.object = touch.object, .read_outside = touch.place.site}), 0b1111};
}

void Definedness::WritePixel(const Touch& touch, ImageTaint taint) {
  if (taint.lanes == 0) return Write(touch, nullptr, 0);
  PixelBytes shadow = BytesOf(scene_.objects[touch.object].image, taint.lanes);
  Write(touch, shadow.data(), taint.tag);
}

void Definedness::NoteUse(Place place, UndefinedUse use, uint32_t tag) {
  if (SeenFault* const fault =
          log_.Note(SeenFault::Kind::kUndefined, use == UndefinedUse::kPrinted, place.site,
                    scene_.IndexOf(place), {static_cast<int64_t>(use)}))
    fault->cause = causes_->Describe(tag, *scene_.plan);
}

}  // namespace clrig::internal::helper
