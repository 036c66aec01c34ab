#include "clrig/tools/golden/output/picture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "clrig/tools/golden/output/array_writer.h"

namespace clrig::internal::golden {
namespace {

constexpr size_t kMargin = 8;
constexpr size_t kTop = Canvas::kCaptionHeight + (2 * kMargin);
constexpr Rgb kPaper = {235, 235, 235};
constexpr Rgb kNotFinite = {255, 0, 255};
constexpr Number kInfinity = std::numeric_limits<Number>::infinity();

struct Grid {
  size_t rows = 0;
  size_t columns = 0;
  size_t channels = 1;  // values in a cell

  bool IsColour() const { return channels == 3 || channels == 4; }
  size_t FirstValue(size_t row, size_t column) const {
    return ((row * columns) + column) * channels;
  }
};

std::optional<Grid> FindGrid(const Disagreement& disagreement) {
  const Array& actual = *disagreement.actual;
  size_t channels = actual.type().width;
  NpyShape shape(disagreement.shape.begin(), disagreement.shape.end());
  if (shape.empty()) {
    shape = ShapeToWrite(disagreement);
    // From values to elements.
    if (shape.empty() || shape.back() % channels != 0) return std::nullopt;
    if (channels > 1 && (shape.back() /= channels) == 1) shape.pop_back();
  }
  if (shape.size() > 2) std::erase(shape, 1);
  if (shape.size() == 3 && channels == 1 && shape.back() <= 4) {  // NumPy's way to hold colour
    channels = shape.back();
    shape.pop_back();
  }
  if (shape.size() != 2 || shape[0] * shape[1] * channels != actual.value_count()) {
    return std::nullopt;
  }
  return Grid{shape[0], shape[1], channels};
}

// Small data is enlarged by a whole factor, large data is reduced, and a thin strip is widened.
std::pair<size_t, size_t> PanelSize(const Grid& grid) {
  constexpr size_t kPreferred = 384;
  constexpr size_t kLargest = 1024;
  constexpr size_t kNarrowest = 128;  // fits a caption
  constexpr size_t kLowest = 32;
  const size_t longest = std::max(grid.rows, grid.columns);
  const size_t side = std::min(longest * std::max<size_t>(kPreferred / longest, 1), kLargest);
  return {std::max(grid.columns * side / longest, kNarrowest),
          std::max(grid.rows * side / longest, kLowest)};
}

// The values that are drawn as black and as white.
struct Levels {
  Number low = kInfinity;
  Number high = -kInfinity;

  void Cover(const Array& array, const Grid& grid) {
    for (size_t i = 0; i < array.value_count(); ++i) {
      const Number value = array.Get(i);
      const bool is_alpha = grid.channels == 4 && i % 4 == 3;
      if (is_alpha || !std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }

  uint8_t Shade(Number value) const {
    const Number fraction = low < high ? (value - low) / (high - low) : 0.5L;
    return static_cast<uint8_t>(std::lround(std::clamp<Number>(fraction, 0, 1) * UINT8_MAX));
  }
};

// By the expected values if they vary, so that one wild result does not flatten the rest.
Levels FindLevels(const Array& expected, const Array& actual, const Grid& grid) {
  Levels levels;
  levels.Cover(expected, grid);
  if (levels.low >= levels.high) levels.Cover(actual, grid);
  return levels;
}

Rgb ColourOfCell(const Array& array, size_t first, const Grid& grid, const Levels& levels) {
  Number sum = 0;
  for (size_t i = 0; i < grid.channels; ++i) sum += array.Get(first + i);
  if (!std::isfinite(sum)) return kNotFinite;
  if (grid.IsColour()) {
    return {levels.Shade(array.Get(first)), levels.Shade(array.Get(first + 1)),
            levels.Shade(array.Get(first + 2))};
  }
  const uint8_t grey = levels.Shade(sum / static_cast<Number>(grid.channels));
  return {grey, grey, grey};
}

// Infinite if they differ and either is not finite.
Number Gap(Number expected, Number actual) {
  if (std::isnan(expected) || std::isnan(actual)) {
    return std::isnan(expected) == std::isnan(actual) ? 0 : kInfinity;
  }
  if (expected != actual) return std::abs(expected - actual);
  const bool same_sign = std::signbit(expected) == std::signbit(actual);
  return same_sign ? 0 : std::numeric_limits<Number>::min();
}

// Black for none; then from blue, however small it is, through red to yellow.
Rgb ColourOfGap(Number gap, Number widest) {
  if (gap == 0) return {};
  if (std::isinf(gap)) return kNotFinite;
  const Levels lower = {0, widest / 2};
  const Levels upper = {widest / 2, widest};
  const uint8_t red = lower.Shade(gap);
  return {red, upper.Shade(gap), static_cast<uint8_t>(UINT8_MAX - red)};
}

// What a pixel shows. Of several cells it is the one that differs most, so that none is lost.
struct Sample {
  size_t first_value = 0;
  Number gap = 0;
};

// The cells from and up to which pixel `index` of `pixels` reaches.
std::pair<size_t, size_t> CellsOf(size_t index, size_t pixels, size_t cells) {
  const size_t begin = index * cells / pixels;
  return {begin, std::max((index + 1) * cells / pixels, begin + 1)};
}

Sample TakeSample(const Disagreement& data, const Grid& grid, std::pair<size_t, size_t> rows,
                  std::pair<size_t, size_t> columns) {
  Sample sample{grid.FirstValue(rows.first, columns.first)};
  for (size_t row = rows.first; row < rows.second; ++row) {
    const size_t end = grid.FirstValue(row, columns.second);
    for (size_t i = grid.FirstValue(row, columns.first); i < end; ++i) {
      const Number gap = Gap(data.expected->Get(i), data.actual->Get(i));
      if (gap > sample.gap) sample = {i - (i % grid.channels), gap};
    }
  }
  return sample;
}

}  // namespace

std::optional<Canvas> DrawComparison(const Disagreement& disagreement) {
  const std::optional<Grid> grid = FindGrid(disagreement);
  if (!grid || !disagreement.expected) return std::nullopt;
  const auto [width, height] = PanelSize(*grid);

  std::vector<Sample> samples(width * height);
  Number widest = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    samples[i] = TakeSample(disagreement, *grid, CellsOf(i / width, height, grid->rows),
                            CellsOf(i % width, width, grid->columns));
    if (std::isfinite(samples[i].gap)) widest = std::max(widest, samples[i].gap);
  }

  const size_t pitch = width + kMargin;
  Canvas canvas(kMargin + (3 * pitch), kTop + height + kMargin, kPaper);
  canvas.Caption(kMargin, kMargin, "expected");
  canvas.Caption(kMargin + pitch, kMargin, "actual");
  canvas.Caption(kMargin + (2 * pitch), kMargin, "difference");
  const Array& expected = *disagreement.expected;
  const Array& actual = *disagreement.actual;
  const Levels levels = FindLevels(expected, actual, *grid);
  for (size_t i = 0; i < samples.size(); ++i) {
    const size_t x = kMargin + (i % width);
    const size_t y = kTop + (i / width);
    canvas.At(x, y) = ColourOfCell(expected, samples[i].first_value, *grid, levels);
    canvas.At(x + pitch, y) = ColourOfCell(actual, samples[i].first_value, *grid, levels);
    canvas.At(x + (2 * pitch), y) = ColourOfGap(samples[i].gap, widest);
  }
  return canvas;
}

}  // namespace clrig::internal::golden
