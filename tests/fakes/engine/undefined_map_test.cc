#include "clrig/fakes/engine/undefined_map.h"

#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

namespace clrig::internal::engine {
namespace {

constexpr size_t kBlock = UndefinedMap::kBlockSize;

// Those of one number are alike. Each is made anew, as by each launch of a loop.
UndefinedMap::Cause CauseNumbered(size_t number) { return Provenance::Share({.size = number}); }

bool HasByte(const std::string& mask, size_t index) {
  return mask.empty() || ((static_cast<unsigned char>(mask.at(index / 8)) >> (index % 8)) & 1) != 0;
}

// For each byte, its cause's number or 0. It also checks the form that the helper relies on.
std::vector<size_t> Spelled(const UndefinedMap& map, size_t begin, size_t end) {
  std::vector<size_t> bytes(end - begin);
  size_t previous = begin;
  size_t end_of_runs = begin;
  size_t end_of_all = begin;
  for (const UndefinedMap::Part& part : map.Within(begin, end)) {
    const size_t size = part.end - part.begin;
    EXPECT_GE(part.begin, std::exchange(previous, part.begin));
    EXPECT_GE(part.begin, part.mask.empty() ? end_of_all : end_of_runs);
    EXPECT_TRUE(part.mask.empty() || size <= kBlock);
    EXPECT_TRUE(HasByte(part.mask, 0) && HasByte(part.mask, size - 1));
    end_of_all = std::max(end_of_all, part.end);
    if (part.mask.empty()) end_of_runs = part.end;
    for (size_t i = 0; i < std::max(size, part.mask.size() * 8); ++i) {
      if (!HasByte(part.mask, i)) continue;
      EXPECT_TRUE(i < size && bytes.at(part.begin + i - begin) == 0);
      bytes.at(part.begin + i - begin) = part.cause->size;
    }
  }
  return bytes;
}

// Does the same to two maps and to two plain arrays.
class Twins {
 public:
  static constexpr size_t kSize = 6 * kBlock + 100;

  explicit Twins(unsigned seed) : random_(seed) {}

  void Step() {
    const size_t which = Below(2);
    const size_t choice = Below(8);
    if (choice < 2) Add(which, /*is_masked=*/false);
    if (choice == 2) Add(which, /*is_masked=*/true);
    if (choice == 3 || choice == 4) Define(which);
    if (choice > 4) Copy(Below(2), which);
    const size_t begin = Below(2) == 0 ? 0 : Below(kSize);
    const size_t end = begin == 0 ? kSize : begin + Below(kSize - begin);
    const std::span wanted = std::span(plain_[which]).subspan(begin, end - begin);
    ASSERT_TRUE(std::ranges::equal(Spelled(maps_[which], begin, end), wanted));
    EXPECT_EQ(maps_[which].empty(), std::ranges::max(plain_[which]) == 0);
  }

 private:
  size_t Below(size_t limit) { return random_() % limit; }

  // Often tiny, or at the edges of blocks.
  size_t Length(size_t most) {
    const std::array choices = {1 + Below(8), 1 + Below(200), kBlock, 1 + Below(kSize)};
    return std::min(most, choices[Below(choices.size())]);
  }
  size_t Place(size_t length) {
    const size_t place = Below(kSize - length + 1);
    return Below(3) == 0 ? place / kBlock * kBlock : place;
  }
  Rect Placed(size_t width, size_t rows, size_t slices) {
    const size_t row_step = width + (rows * slices == 1 ? 0 : Below(2) * Below(40));
    Rect rect{0, width, rows, slices, row_step, row_step * rows + Below(2) * Below(100)};
    return rect.Shifted(Place(rect.End()));
  }
  Rect AnyRect() {
    return Below(2) == 0 ? Placed(Length(kSize), 1, 1)
                         : Placed(Length(100), 1 + Below(40), 1 + Below(3));
  }

  void Add(size_t which, bool is_masked) {
    const size_t length = Length(is_masked ? kBlock : kSize);
    const size_t begin = Place(length);
    const size_t skipped = is_masked ? Below(2) * Below(100) : 0;
    UndefinedMap::Part part{begin, begin + length, CauseNumbered(1 + Below(3))};
    const size_t density = Below(4);
    while (is_masked && part.mask.size() * 8 < skipped + length)
      part.mask += static_cast<char>(density == 0 ? 0xFF : density == 1 ? 0 : Below(256));
    maps_[which].Add(part, skipped);
    for (size_t i = 0; i < length; ++i) {
      if (HasByte(part.mask, skipped + i)) plain_[which][begin + i] = part.cause->size;
    }
  }

  void Define(size_t which) {
    const Rect rect = AnyRect();
    maps_[which].Define(rect);
    for (size_t row = 0; row < rect.RowCount(); ++row)
      std::fill_n(&plain_[which][rect.RowStart(row)], rect.width, 0);
  }

  void Copy(size_t from, size_t to) {
    const Rect from_rect = AnyRect();
    const Rect to_rect = Placed(from_rect.width, from_rect.rows, from_rect.slices);
    if (from == to && Overlap(from_rect, to_rect)) return;
    maps_[to].Copy(maps_[from], from_rect, to_rect);
    for (size_t row = 0; row < to_rect.RowCount(); ++row) {
      std::copy_n(&plain_[from][from_rect.RowStart(row)], to_rect.width,
                  &plain_[to][to_rect.RowStart(row)]);
    }
  }

  std::mt19937 random_;
  std::array<UndefinedMap, 2> maps_;
  std::array<std::vector<size_t>, 2> plain_{std::vector<size_t>(kSize), std::vector<size_t>(kSize)};
};

TEST(UndefinedMapTest, AgreesWithAPlainArray) {
  for (unsigned seed = 1; seed <= 60; ++seed) {
    Twins twins(seed);
    for (int step = 0; step < 100; ++step) {
      twins.Step();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
  }
}

TEST(UndefinedMapTest, VastMemoryIsOnePiece) {
  constexpr size_t kVast = size_t{1} << 50;
  UndefinedMap map;
  map.Add({0, kVast, CauseNumbered(1)});
  UndefinedMap copy;
  copy.Copy(map, Rect::Run(0, kVast), Rect::Run(1, kVast));
  EXPECT_EQ(copy.Within(0, 2 * kVast).size(), 1);
  map.Define(Rect::Run(0, kVast));
  EXPECT_TRUE(map.empty());
}

TEST(UndefinedMapTest, ABugThatRepeatsTakesNoMoreRoom) {
  constexpr size_t kSize = 100 * kBlock;
  UndefinedMap map;
  map.Add({0, kSize, CauseNumbered(1)});
  for (size_t offset = 0; offset < kSize; offset += 16) {
    map.Add({offset, offset + 16, CauseNumbered(2), offset % 32 == 0 ? "\xFF\xFF" : ""});
    ASSERT_LE(map.Within(0, kSize).size(), 4);
  }
  EXPECT_EQ(map.Within(0, kSize).size(), 1);
}

TEST(UndefinedMapTest, KeepsItsLongestRuns) {
  UndefinedMap map;
  map.Add({0, 2, CauseNumbered(1)});
  map.Add({3, 4, CauseNumbered(2)});
  map.Add({5, 8, CauseNumbered(3)});
  map.Add({kBlock, kBlock + 8, CauseNumbered(1), "\x05"});
  map.KeepLongestRuns(2);
  EXPECT_EQ(Spelled(map, 0, 8), (std::vector<size_t>{1, 1, 0, 0, 0, 3, 3, 3}));
  EXPECT_FALSE(map.MayHave(8, 2 * kBlock));
}

TEST(UndefinedMapTest, NarrowRowsTakeABitForEachByte) {
  constexpr size_t kBlocks = 16;
  UndefinedMap map;
  map.Add({0, kBlocks * kBlock, CauseNumbered(1)});
  map.Define({0, 2, kBlocks * kBlock / 4, 1, 4, kBlocks * kBlock});
  EXPECT_EQ(map.Within(0, kBlocks * kBlock).size(), kBlocks);
}

}  // namespace
}  // namespace clrig::internal::engine
