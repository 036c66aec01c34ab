#include "clrig/fakes/engine/undefined_map.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <span>
#include <utility>

namespace clrig::internal::engine {
namespace {

static_assert(std::endian::native == std::endian::little, "masks are read as words");

constexpr size_t kWordBits = 64;
constexpr uint64_t kAllBits = ~uint64_t{0};

// They take about as much memory as a mask.
constexpr size_t kMostRunsInBlock = 8;

// Calls `visit` with the index of each word of block `block` that the range reaches into, and with
// the range's bits in it.
template <class Visit>
void ForEachMaskWord(size_t block, size_t begin, size_t end, const Visit& visit) {
  const size_t base = block * UndefinedMap::kBlockSize;
  const size_t first = std::max(begin, base) - base;
  const size_t last = std::min(end - base, UndefinedMap::kBlockSize) - 1;
  for (size_t word = first / kWordBits; word <= last / kWordBits; ++word) {
    uint64_t bits = kAllBits;
    if (word == first / kWordBits) bits &= kAllBits << (first % kWordBits);
    if (word == last / kWordBits) bits &= kAllBits >> (kWordBits - 1 - last % kWordBits);
    visit(word, bits);
  }
}

// The 64 bits from bit `first` on, with zeros past the end.
uint64_t MaskWordAt(std::span<const std::byte> mask, size_t first) {
  std::array<uint64_t, 2> words{};
  const std::span rest = mask.subspan(std::min(first / 8, mask.size()));
  if (rest.size() >= sizeof(words)) {
    std::memcpy(words.data(), rest.data(), sizeof(words));
  } else {
    std::ranges::copy(rest, reinterpret_cast<std::byte*>(words.data()));
  }
  const size_t shift = first % 8;
  return shift == 0 ? words[0] : (words[0] >> shift) | (words[1] << (kWordBits - shift));
}

bool HasOnlyWord(std::span<const uint64_t> words, uint64_t value) {
  return std::ranges::all_of(words, [value](uint64_t word) { return word == value; });
}

}  // namespace

bool UndefinedMap::MayHave(size_t begin, size_t end) const {
  if (begin >= end) return false;
  const auto run = runs_.upper_bound(begin);
  const auto block = blocks_.lower_bound(begin / kBlockSize);
  return (run != runs_.end() && run->second.begin < end) ||
         (block != blocks_.end() && block->first * kBlockSize < end);
}

void UndefinedMap::Add(const Part& part, size_t skipped) {
  if (part.begin >= part.end) return;
  const size_t first = part.begin / kBlockSize;
  const size_t last = (part.end - 1) / kBlockSize;
  if (!part.mask.empty()) {
    for (size_t index = first; index <= last; ++index) AddToBlock(index, part, skipped);
    return;
  }
  Define(part.begin, part.end);
  const bool begins_in_block = blocks_.contains(first);
  const bool ends_in_block = blocks_.contains(last);
  AddRun(begins_in_block ? (first + 1) * kBlockSize : part.begin,
         ends_in_block ? last * kBlockSize : part.end, part.cause);
  const auto finish = [&](size_t index, bool is_block) {
    is_block ? AddToBlock(index, part, 0) : MakeBlockIfCrowded(index);
  };
  finish(first, begins_in_block);
  if (last != first) finish(last, ends_in_block);
}

void UndefinedMap::Define(size_t begin, size_t end) {
  if (!MayHave(begin, end)) return;
  CutRuns(begin, end);
  for (auto block = blocks_.lower_bound(begin / kBlockSize);
       block != blocks_.end() && block->first * kBlockSize < end;) {
    for (Layer& layer : block->second) {
      ForEachMaskWord(block->first, begin, end,
                      [&](size_t word, uint64_t bits) { layer.bits[word] &= ~bits; });
    }
    std::erase_if(block->second, [](const Layer& layer) { return HasOnlyWord(layer.bits, 0); });
    block = block->second.empty() ? blocks_.erase(block) : std::next(block);
  }
  MakeBlockIfCrowded(begin / kBlockSize);
}

void UndefinedMap::Define(const Rect& rect) {
  if (empty() || !MayHave(rect.offset, rect.End())) return;
  if (rect.End() - rect.offset == rect.ByteCount()) return Define(rect.offset, rect.End());
  for (size_t row = 0; row < rect.RowCount(); ++row)
    Define(rect.RowStart(row), rect.RowStart(row) + rect.width);
}

void UndefinedMap::Copy(const UndefinedMap& from, const Rect& from_rect, const Rect& to_rect) {
  Define(to_rect);
  if (from.empty() || !from.MayHave(from_rect.offset, from_rect.End())) return;
  const bool is_packed = from_rect.End() - from_rect.offset == from_rect.ByteCount() &&
                         to_rect.End() - to_rect.offset == to_rect.ByteCount();
  const size_t width = is_packed ? from_rect.ByteCount() : from_rect.width;
  for (size_t row = 0; row < (is_packed ? 1 : from_rect.RowCount()); ++row) {
    const size_t start = from_rect.RowStart(row);
    for (Part& part : from.Within(start, start + width)) {
      part.begin = part.begin - start + to_rect.RowStart(row);
      part.end = part.end - start + to_rect.RowStart(row);
      Add(part);
    }
  }
}

void UndefinedMap::KeepLongestRuns(size_t count) {
  blocks_.clear();
  std::vector<std::pair<size_t, Run>> runs(runs_.begin(), runs_.end());
  std::ranges::sort(runs, std::greater<>(), [](const auto& run) {
    return std::pair(run.first - run.second.begin, run.first);
  });
  runs.resize(std::min(count, runs.size()));
  runs_ = {runs.begin(), runs.end()};
}

std::vector<UndefinedMap::Part> UndefinedMap::Within(size_t begin, size_t end) const {
  std::vector<Part> parts;
  if (begin >= end) return parts;
  for (auto run = runs_.upper_bound(begin); run != runs_.end() && run->second.begin < end; ++run) {
    parts.push_back(
        {std::max(begin, run->second.begin), std::min(end, run->first), run->second.cause});
  }
  const size_t run_count = parts.size();
  for (auto block = blocks_.lower_bound(begin / kBlockSize);
       block != blocks_.end() && block->first * kBlockSize < end; ++block) {
    for (const Layer& layer : block->second) {
      size_t first = kBlockSize;
      size_t after = 0;
      ForEachMaskWord(block->first, begin, end, [&](size_t word, uint64_t bits) {
        bits &= layer.bits[word];
        if (bits == 0) return;
        first = std::min(first, word * kWordBits + static_cast<size_t>(std::countr_zero(bits)));
        after = (word + 1) * kWordBits - static_cast<size_t>(std::countl_zero(bits));
      });
      if (after == 0) continue;
      const size_t count = after - first;
      decltype(Layer::bits) words;
      for (size_t done = 0; done < count; done += kWordBits) {
        words[done / kWordBits] = MaskWordAt(std::as_bytes(std::span(layer.bits)), first + done) &
                                  (kAllBits >> (kWordBits - std::min(kWordBits, count - done)));
      }
      const size_t base = block->first * kBlockSize;
      parts.push_back({base + first, base + after, layer.cause,
                       std::string(reinterpret_cast<const char*>(words.data()), (count + 7) / 8)});
    }
  }
  if (parts.size() > run_count && !std::ranges::is_sorted(parts, {}, &Part::begin))
    std::ranges::sort(parts, {}, &Part::begin);
  return parts;
}

// The bytes must be defined, and in no block.
void UndefinedMap::AddRun(size_t begin, size_t end, const Cause& cause) {
  if (begin >= end) return;
  Run run{begin, cause};
  if (const auto before = runs_.find(begin);
      before != runs_.end() && before->second.cause->key == cause->key) {
    run = std::move(before->second);
    runs_.erase(before);
  }
  const auto after = runs_.upper_bound(end);
  if (after != runs_.end() && after->second.begin == end &&
      after->second.cause->key == cause->key) {
    after->second = std::move(run);
  } else {
    runs_.emplace_hint(after, end, std::move(run));
  }
}

void UndefinedMap::CutRuns(size_t begin, size_t end) {
  for (auto run = runs_.upper_bound(begin); run != runs_.end() && run->second.begin < end;) {
    if (run->second.begin < begin) runs_.emplace_hint(run, begin, run->second);
    if (run->first > end) {
      run->second.begin = end;
      return;
    }
    run = runs_.erase(run);
  }
}

void UndefinedMap::AddToBlock(size_t index, const Part& part, size_t skipped) {
  const size_t base = index * kBlockSize;
  const std::span mask = std::as_bytes(std::span(part.mask));
  Block& block = MakeBlock(index);
  Layer& own = LayerOf(block, part.cause);
  ForEachMaskWord(index, part.begin, part.end, [&](size_t word, uint64_t bits) {
    const size_t start = base + word * kWordBits;
    if (!mask.empty()) {
      bits &= start >= part.begin ? MaskWordAt(mask, skipped + start - part.begin)
                                  : MaskWordAt(mask, skipped) << (part.begin - start);
    }
    for (Layer& layer : block) layer.bits[word] &= ~bits;
    own.bits[word] |= bits;
  });
  std::erase_if(block, [](const Layer& layer) { return HasOnlyWord(layer.bits, 0); });
  if (!block.empty() && !HasOnlyWord(block.front().bits, kAllBits)) return;
  if (!block.empty()) AddRun(base, base + kBlockSize, block.front().cause);
  blocks_.erase(index);
}

// It takes over the runs there.
UndefinedMap::Block& UndefinedMap::MakeBlock(size_t index) {
  const auto [entry, is_new] = blocks_.try_emplace(index);
  if (!is_new) return entry->second;
  const size_t base = index * kBlockSize;
  for (auto run = runs_.upper_bound(base);
       run != runs_.end() && run->second.begin < base + kBlockSize; ++run) {
    Layer& layer = LayerOf(entry->second, run->second.cause);
    ForEachMaskWord(index, run->second.begin, run->first,
                    [&](size_t word, uint64_t bits) { layer.bits[word] |= bits; });
  }
  CutRuns(base, base + kBlockSize);
  return entry->second;
}

void UndefinedMap::MakeBlockIfCrowded(size_t index) {
  size_t count = 0;
  for (auto run = runs_.upper_bound(index * kBlockSize);
       run != runs_.end() && run->second.begin < (index + 1) * kBlockSize; ++run)
    ++count;
  if (count > kMostRunsInBlock) MakeBlock(index);
}

UndefinedMap::Layer& UndefinedMap::LayerOf(Block& block, const Cause& cause) {
  for (Layer& layer : block) {
    if (layer.cause->key == cause->key) return layer;
  }
  return block.emplace_back(Layer{cause});
}

}  // namespace clrig::internal::engine
