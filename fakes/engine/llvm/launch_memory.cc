#include "fakes/engine/llvm/launch_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <optional>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/pages.h"
#include "fakes/engine/estimate/estimating_engine.h"

namespace clrig::internal::engine {
namespace {

using helper::LaunchArgument;

// A copy ends as near to its guard page as the strictest devices' alignment allows.
constexpr size_t kCopyAlignment = 512;

constexpr size_t kMostIdleSlots = 64;
constexpr size_t kMostIdleSlotBytes = size_t{256} << 20;

// The budget for lists of undefined bytes, in a kernel's instructions.
constexpr uint64_t kCostOfPart = 256;
constexpr uint64_t kCostOfMaskByte = 2;
constexpr uint64_t kRunsAlwaysListed = 1024;
constexpr uint64_t kMostListingDebt = uint64_t{1} << 32;

uintptr_t Address(const std::byte* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

std::byte* EndOf(std::span<std::byte> bytes) { return bytes.data() + bytes.size(); }

bool Overlap(std::span<std::byte> a, std::span<std::byte> b) {
  return Address(a.data()) < Address(EndOf(b)) && Address(b.data()) < Address(EndOf(a));
}

// The host's own memory may be read-only.
void CopyChanges(const std::byte* from, std::span<std::byte> to) {
  for (size_t done = 0; done < to.size(); done += PageSize()) {
    const size_t size = std::min(PageSize(), to.size() - done);
    if (std::memcmp(&to[done], from + done, size) != 0) std::memcpy(&to[done], from + done, size);
  }
}

}  // namespace

LaunchMemory::~LaunchMemory() {
  while (!slots_.empty()) DropSlot();
}

void LaunchMemory::Begin(const KernelCode& code, std::span<const Argument> arguments,
                         LaunchCauses& causes, helper::LaunchRequest& request) {
  while (slots_.size() > kMostIdleSlots + arguments.size() || slot_bytes_ > kMostIdleSlotBytes)
    DropSlot();
  ++launch_;
  code_ = &code;
  arguments_ = arguments;
  FindRegions();
  request.regions.clear();
  for (Region& region : regions_) request.regions.push_back(Show(region));
  request.arguments.clear();
  static const KernelParameter kReachedSvm{.kind = KernelParameter::Kind::kGlobal};
  for (size_t i = 0; i < arguments.size(); ++i) {
    request.arguments.push_back(
        Translate(i < code.parameters.size() ? code.parameters[i] : kReachedSvm, arguments[i]));
  }
  ListUndefined(causes, request);
}

void LaunchMemory::ListUndefined(LaunchCauses& causes, helper::LaunchRequest& request) {
  static_assert(UndefinedMap::kBlockSize <= helper::UndefinedPart::kLongestMasked);
  request.undefined.clear();
  for (size_t i = 0; i < regions_.size(); ++i) {
    Region& region = regions_[i];
    const UndefinedMap* const map = region.Undefined();
    if (map == nullptr) continue;
    if (request.scrutiny < helper::Scrutiny::kAllFaults) {
      region.storage->StopFollowing();
      continue;
    }
    const size_t start = region.InStorage();
    std::vector<UndefinedMap::Part> parts = map->Within(start, start + region.bytes.size());
    if (parts.empty()) continue;
    helper::UndefinedBytes& listed = request.undefined.emplace_back();
    listed.region = static_cast<uint32_t>(i);
    if (region.storage->LacksPoison()) listed.missing_poison = region.storage->poison().pattern();
    listed.parts.reserve(parts.size());
    for (UndefinedMap::Part& part : parts) {
      region.listing_cost += kCostOfPart + kCostOfMaskByte * part.mask.size();
      const uint32_t tag = causes.TagOf(part.cause);
      if (listed.missing_poison && !part.cause->IsStored() &&
          std::ranges::count(listed.unstored_tags, tag) == 0)
        listed.unstored_tags.push_back(tag);
      listed.parts.push_back({part.begin - start + region.InPages(),
                              part.end - start + region.InPages(), tag, std::move(part.mask)});
    }
  }
}

void LaunchMemory::NoteUndefined(const helper::LaunchReply& reply,
                                 const LaunchCauses& causes) const {
  for (const helper::UndefinedBytes& changed : reply.undefined) {
    const Region& region = regions_.at(changed.region);
    UndefinedMap* const map = region.Undefined();
    if (map == nullptr) continue;
    const auto in_storage = [&](uint64_t offset) {
      const size_t first = region.InPages();
      return std::clamp<size_t>(offset, first, first + region.bytes.size()) - first +
             region.InStorage();
    };
    for (const Extent& range : changed.replaced)
      map->Define(in_storage(range.offset), in_storage(range.offset + range.size));
    for (const helper::UndefinedPart& part : changed.parts) {
      const size_t cut = std::max<size_t>(part.begin, region.InPages()) - part.begin;
      map->Add({in_storage(part.begin), in_storage(part.end), causes.Of(part.tag), part.mask}, cut);
    }
  }
}

std::optional<size_t> LaunchMemory::SettleListing(uint64_t work) const {
  std::optional<size_t> forgotten;
  for (const Region& region : regions_) {
    UndefinedMap* const map = region.Undefined();
    if (map == nullptr) continue;
    uint64_t& debt = region.storage->listing_debt;
    debt += region.listing_cost;
    debt -= std::min(debt, work + kRunsAlwaysListed * kCostOfPart);
    if (debt <= kMostListingDebt) continue;
    debt = 0;
    map->KeepLongestRuns(kRunsAlwaysListed / 2);
    forgotten = static_cast<size_t>(
        std::ranges::find(arguments_, region.storage, &Argument::storage) - arguments_.begin());
  }
  return forgotten;
}

void LaunchMemory::FindRegions() {
  regions_.clear();
  for (const Argument& argument : arguments_) {
    Storage* const storage = argument.storage;
    if (storage == nullptr) continue;
    Region region{storage->is_svm() ? std::span(storage->data(), storage->size()) : argument.memory,
                  storage};
    std::erase_if(regions_, [&](const Region& other) {
      if (!Overlap(region.bytes, other.bytes)) return false;
      region.bytes = {std::min(region.bytes.data(), other.bytes.data(), std::less<>()),
                      std::max(EndOf(region.bytes), EndOf(other.bytes), std::less<>())};
      // Two buffers over the same host memory.
      if (other.storage != region.storage) region.storage = nullptr;
      return true;
    });
    regions_.push_back(region);
  }
}

size_t LaunchMemory::RegionOf(const Argument& argument) const {
  const auto has_it = [&](const Region& region) { return Overlap(region.bytes, argument.memory); };
  return static_cast<size_t>(std::ranges::find_if(regions_, has_it) - regions_.begin());
}

helper::Region LaunchMemory::Show(Region& region) {
  Storage* const storage = region.storage;
  const size_t size = region.bytes.size();
  if (storage != nullptr && storage->IsPaged() &&
      (storage->is_svm() || size >= Storage::kPagedSize)) {
    const uint64_t offset = storage->ShareIn(shared_);
    const size_t lead = Address(region.bytes.data()) % PageSize();
    region.shown = region.bytes.data();
    region.pages = {region.shown - lead, RoundUp(lead + size, PageSize())};
    return {{offset + static_cast<uint64_t>(region.pages.data() - storage->data()),
             region.pages.size()},
            storage->is_svm() ? Address(region.pages.data()) : 0};
  }
  region.pages = TakeSlot(RoundUp(size, PageSize()));
  std::optional<uint64_t> offset = shared_.OffsetOf(region.pages.data());
  if (!offset) offset = shared_.Share(region.pages, {});
  region.shown = EndOf(region.pages) - RoundUp(size, kCopyAlignment);
  std::memcpy(region.shown, region.bytes.data(), size);
  if (may_pause_) region.original.assign(region.bytes.begin(), region.bytes.end());
  return {{*offset, region.pages.size()}, 0};
}

std::span<std::byte> LaunchMemory::TakeSlot(size_t size) {
  const auto found = std::ranges::find_if(slots_, [&](const Slot& slot) {
    return slot.pages.size() == size && slot.last_launch != launch_;
  });
  if (found != slots_.end()) {
    slots_.splice(slots_.begin(), slots_, found);
  } else {
    void* const pages = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) ThrowErrno("cannot map shared memory");
    slots_.push_front({{static_cast<std::byte*>(pages), size}, 0});
    slot_bytes_ += size;
  }
  slots_.front().last_launch = launch_;
  return slots_.front().pages;
}

void LaunchMemory::DropSlot() {
  const std::span<std::byte> pages = slots_.back().pages;
  shared_.Release(pages.data());
  munmap(pages.data(), pages.size());
  slot_bytes_ -= pages.size();
  slots_.pop_back();
}

LaunchArgument LaunchMemory::Translate(const KernelParameter& parameter,
                                       const Argument& argument) const {
  using Kind = LaunchArgument::Kind;
  if (parameter.kind == KernelParameter::Kind::kValue) {
    return {.value = {reinterpret_cast<const char*>(argument.bytes.data()), argument.bytes.size()}};
  }
  if (parameter.kind == KernelParameter::Kind::kSampler) {
    const SamplerState& state = argument.sampler;
    return {.kind = Kind::kSampler,
            .value = Encoded(helper::SamplerInfo{state.normalized_coordinates ? 1U : 0U,
                                                 state.addressing, state.filter})};
  }
  if (parameter.kind == KernelParameter::Kind::kLocal)
    return {.kind = Kind::kLocal, .size = argument.local_bytes};
  if (argument.storage == nullptr) return {.kind = Kind::kNull};

  const size_t index = RegionOf(argument);
  const Region& region = regions_[index];
  LaunchArgument result{
      .kind = Kind::kPointer,
      .region = static_cast<uint32_t>(index),
      .offset = static_cast<uint64_t>((region.shown - region.pages.data()) +
                                      (argument.memory.data() - region.bytes.data())),
      .size = argument.memory.size(),
      .lead = static_cast<uint64_t>(argument.bytes.data() - argument.memory.data()),
      .read_only = argument.read_only || parameter.is_constant,
      .write_only = argument.write_only,
      .is_restrict = (parameter.qualifiers.value_or(0) & CL_KERNEL_ARG_TYPE_RESTRICT) != 0};
  if (parameter.kind == KernelParameter::Kind::kImage) {
    const ImageLayout& image = argument.image;
    result.kind = Kind::kImage;
    result.value = Encoded(helper::ImageInfo{
        image.format.image_channel_order, image.format.image_channel_data_type, argument.image_type,
        image.extent, image.pixel_size, image.row_step, image.slice_step});
  }
  return result;
}

void LaunchMemory::End() {
  for (const Region& region : regions_) {
    if (region.IsCopy() && !may_pause_) CopyChanges(region.shown, region.bytes);
    for (size_t i = 0; i < region.original.size(); ++i) {
      if (region.shown[i] != region.original[i]) region.bytes[i] = region.shown[i];
    }
  }
}

KernelFault LaunchMemory::Describe(const char* verb, size_t region_index, int64_t offset) const {
  const Region& region = regions_.at(region_index);
  const int64_t in_region = offset - (region.shown - region.pages.data());
  // Of arguments that share the region, the likeliest can be written and lies nearest.
  struct Candidate {
    auto Rank() const { return std::pair(is_const, distance); }

    bool is_const = true;
    int64_t distance = INT64_MAX;
    size_t index = 0;
    int64_t byte = 0;
  } best;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = arguments_[i];
    if (argument.storage == nullptr || RegionOf(argument) != region_index) continue;
    const int64_t byte = in_region - (argument.bytes.data() - region.bytes.data());
    const Candidate next{i >= code_->parameters.size() || !code_->parameters[i].may_write,
                         byte < 0 ? -byte : byte - std::ssize(argument.bytes), i, byte};
    if (next.Rank() < best.Rank()) best = next;
  }
  return OutOfBounds(verb, *code_, arguments_, best.index, best.byte);
}

}  // namespace clrig::internal::engine
