#include "fakes/engine/llvm/helper/watch/region_shadow.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>
#include <string>
#include <utility>

namespace clrig::internal::helper {
namespace {

// The machine code stores zeros here too.
alignas(kMostAlignment) ChunkShadow defined_chunk{.latest_store = UINT64_MAX};

bool HasBit(const auto& bits, size_t index) {
  return (static_cast<uint8_t>(bits[index / 8]) >> index % 8 & 1) != 0;
}

void SetBit(auto& bits, size_t index, bool is_set) {
  const unsigned bit = 1U << index % 8;
  bits[index / 8] = static_cast<uint8_t>(is_set ? bits[index / 8] | bit : bits[index / 8] & ~bit);
}

}  // namespace

void RegionShadow::Begin(const View& view, uint64_t* table, const UndefinedBytes* given) {
  start_ = reinterpret_cast<uintptr_t>(view.start);
  table_ = table;
  given_ = given;
  may_change_ = false;
}

void RegionShadow::List(size_t number, const uint8_t* shadow) const {
  std::atomic_ref(table_[number])
      .store(reinterpret_cast<uintptr_t>(shadow) - (start_ + number * kChunkBytes),
             std::memory_order_release);
}

RegionShadow::Chunk& RegionShadow::NewChunk(size_t number) {
  Chunk& chunk = chunks_.emplace_back();
  chunk.number = number;
  chunk.shadow.latest_store = defined_chunk.latest_store;
  return chunk;
}

RegionShadow::Layer& RegionShadow::LayerOf(Chunk& chunk, uint32_t tag) {
  const auto found = std::ranges::find(chunk.layers, tag, &Layer::tag);
  return found != chunk.layers.end() ? *found : chunk.layers.emplace_back(Layer{tag});
}

RegionShadow::Chunk* RegionShadow::ChunkAt(size_t number) {
  static_assert(offsetof(Chunk, shadow) == 0);
  const std::atomic_ref entry(table_[number]);
  if (entry.load(std::memory_order_acquire) == 0) {
    const std::lock_guard lock(mutex_);
    if (entry == 0) {
      visited_.push_back(number);
      const Chunk* const chunk = Visit(number);
      List(number, chunk != nullptr ? chunk->shadow.bits.data() : defined_chunk.bits.data());
    }
  }
  const uintptr_t shadow = entry.load(std::memory_order_acquire) + start_ + number * kChunkBytes;
  return shadow == reinterpret_cast<uintptr_t>(&defined_chunk) ? nullptr
                                                               : reinterpret_cast<Chunk*>(shadow);
}

RegionShadow::Chunk* RegionShadow::Visit(size_t number) {
  if (given_ == nullptr) return nullptr;
  const uint64_t begin = number * kChunkBytes;
  const uint64_t end = begin + kChunkBytes;
  const std::vector<UndefinedPart>& parts = given_->parts;
  auto part = std::ranges::lower_bound(
      parts, begin - std::min(begin, UndefinedPart::kLongestMasked), {}, &UndefinedPart::begin);
  if (part != parts.begin()) --part;
  Chunk* chunk = nullptr;
  for (; part != parts.end() && part->begin < end; ++part) {
    if (part->end <= begin) continue;
    if (chunk == nullptr) chunk = &NewChunk(number);
    Layer& layer = LayerOf(*chunk, part->tag);
    chunk->given_layers = chunk->layers.size();
    if (part->mask.empty() && part->begin <= begin && part->end >= end) {
      layer.bytes.fill(0xFF);
      chunk->shadow.bits.fill(0xFF);
      continue;
    }
    for (uint64_t byte = std::max(begin, part->begin); byte < std::min(end, part->end); ++byte) {
      if (!part->mask.empty() && !HasBit(part->mask, byte - part->begin)) continue;
      SetBit(layer.bytes, byte - begin, true);
      chunk->shadow.bits[byte - begin] = 0xFF;
    }
  }
  if (chunk != nullptr && chunk->layers.size() == 1 && !given_->missing_poison)
    chunk->shadow.sole_tag = chunk->layers[0].tag;
  return chunk;
}

// With the chunk's number, the offsets into it and into the memory, and how many bytes they share.
template <class Action>
void RegionShadow::ForEachChunk(const std::byte* memory, size_t size, const Action& action) {
  for (size_t done = 0; done < size;) {
    const uint64_t offset = reinterpret_cast<uintptr_t>(memory) + done - start_;
    const size_t first = offset % kChunkBytes;
    const size_t count = std::min(size - done, kChunkBytes - first);
    action(offset >> kChunkShift, first, done, count);
    done += count;
  }
}

void RegionShadow::TakeRepeatedStores(Chunk& chunk) {
  if (chunk.latest_tag == 0) return;
  const auto& stored = chunk.shadow.stored_bytes;
  for (Layer& layer : chunk.layers) {
    const uint8_t own = layer.tag == chunk.latest_tag ? 0xFF : 0;
    for (size_t i = 0; i < layer.bytes.size(); ++i)
      layer.bytes[i] = static_cast<uint8_t>((layer.bytes[i] & ~stored[i]) | (stored[i] & own));
  }
  chunk.shadow.stored_bytes = {};
}

uint32_t RegionShadow::TagAt(Chunk& chunk, size_t offset) {
  const std::lock_guard lock(mutex_);
  TakeRepeatedStores(chunk);
  uint32_t tag = 0;
  for (const Layer& layer : chunk.layers) tag = HasBit(layer.bytes, offset) ? layer.tag : tag;
  return tag;
}

uint32_t RegionShadow::Read(std::byte* memory, size_t size, uint8_t* shadow) {
  uint32_t tag = 0;
  ForEachChunk(memory, size, [&](size_t number, size_t first, size_t done, size_t count) {
    Chunk* const chunk = ChunkAt(number);
    std::memcpy(shadow + done,
                (chunk != nullptr ? chunk->shadow : defined_chunk).bits.data() + first, count);
    for (size_t i = 0; chunk != nullptr && i < count; ++i) {
      if (shadow[done + i] == 0) continue;
      std::byte& byte = memory[done + i];
      const bool may_lack_poison =
          given_ != nullptr && given_->missing_poison && byte == std::byte{0};
      if (tag != 0 && !may_lack_poison) continue;
      const uint32_t own = TagAt(*chunk, first + i);
      if (tag == 0) tag = own;
      if (may_lack_poison && std::ranges::count(given_->unstored_tags, own) != 0)
        byte = PoisonAt(*given_->missing_poison, &byte);
    }
  });
  return tag;
}

void RegionShadow::Write(const std::byte* memory, size_t size, const uint8_t* shadow, uint32_t tag,
                         uint64_t key) {
  ForEachChunk(memory, size, [&](size_t number, size_t first, size_t done, size_t count) {
    Chunk* chunk = ChunkAt(number);
    if (shadow == nullptr ||
        std::all_of(shadow + done, shadow + done + count, std::logical_not<>())) {
      if (chunk != nullptr) std::memset(&chunk->shadow.bits[first], 0, count);
      return;
    }
    const std::lock_guard lock(mutex_);
    chunk = ChunkAt(number);
    if (chunk == nullptr) List(number, (chunk = &NewChunk(number))->shadow.bits.data());
    std::memcpy(&chunk->shadow.bits[first], shadow + done, count);
    TakeRepeatedStores(*chunk);
    LayerOf(*chunk, tag);
    if (tag != chunk->shadow.sole_tag) chunk->shadow.sole_tag = 0;
    chunk->latest_tag = key == 0 ? 0 : tag;
    chunk->shadow.latest_store = key == 0 ? defined_chunk.latest_store : key;
    for (Layer& layer : chunk->layers) {
      for (size_t i = 0; i < count; ++i) SetBit(layer.bytes, first + i, layer.tag == tag);
    }
  });
}

std::string RegionShadow::MaskOf(const Chunk& chunk, const Layer& layer, const Plan& plan,
                                 Causes& causes) {
  // Only whole bytes are kept between launches. One whose bits are being set one by one counts
  // as defined, and one that has taken a few undefined bits from elsewhere does not.
  const auto given = std::span(chunk.layers).first(chunk.given_layers);
  const Causes::Cause cause = causes.Of(layer.tag);
  const bool is_being_set =
      std::ranges::count(given, cause.tag, &Layer::tag) != 0 &&
      (cause.stored_by == Causes::kNoSite || plan.sites[cause.stored_by].sets_bits);
  const uint8_t least = is_being_set ? 0xFF : 1;
  std::string mask(layer.bytes.size(), '\0');
  for (size_t i = 0; i < mask.size(); ++i) {
    unsigned bits = 0;
    for (size_t bit = 0; bit < 8; ++bit)
      bits |= (chunk.shadow.bits[i * 8 + bit] >= least ? 1U : 0U) << bit;
    mask[i] = static_cast<char>(bits & layer.bytes[i]);
  }
  return mask;
}

void RegionShadow::End(const Plan& plan, Causes& causes,
                       const std::function<uint32_t(uint32_t)>& renamed, UndefinedBytes& reply) {
  for (const size_t number : visited_) table_[number] = 0;
  visited_.clear();
  if (!may_change_) chunks_.clear();
  std::vector<const Chunk*> chunks;
  chunks.reserve(chunks_.size());
  for (Chunk& chunk : chunks_) {
    TakeRepeatedStores(chunk);
    chunks.push_back(&chunk);
  }
  std::ranges::sort(chunks, {}, &Chunk::number);
  for (const Chunk* const chunk : chunks) {
    const uint64_t begin = chunk->number * kChunkBytes;
    if (reply.replaced.empty() ||
        reply.replaced.back().offset + reply.replaced.back().size != begin)
      reply.replaced.push_back({begin, 0});
    reply.replaced.back().size += kChunkBytes;
    if (chunk->shadow.bits == defined_chunk.bits) continue;
    for (const Layer& layer : chunk->layers) {
      std::string mask = MaskOf(*chunk, layer, plan, causes);
      if (mask.find_first_not_of('\0') == std::string::npos) continue;
      if (mask.find_first_not_of('\xFF') == std::string::npos) mask.clear();
      const uint32_t tag = renamed(layer.tag);
      UndefinedPart* const last = reply.parts.empty() ? nullptr : &reply.parts.back();
      if (mask.empty() && last != nullptr && last->mask.empty() && last->tag == tag &&
          last->end == begin) {
        last->end += kChunkBytes;
      } else {
        reply.parts.push_back({begin, begin + kChunkBytes, tag, std::move(mask)});
      }
    }
  }
  chunks_.clear();
}

}  // namespace clrig::internal::helper
