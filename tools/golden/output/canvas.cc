#include "clrig/tools/golden/output/canvas.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <png.h>

namespace clrig::internal::golden {
namespace {

constexpr size_t kGlyphColumns = 5;
constexpr size_t kDot = 2;  // pixels

struct Glyph {
  char letter;
  std::array<uint8_t, Canvas::kCaptionHeight / kDot> rows;
};

constexpr std::array<Glyph, 13> kGlyphs = {{
    {'a', {0b01110, 0b10001, 0b10001, 0b11111, 0b10001, 0b10001, 0b10001}},
    {'c', {0b01110, 0b10001, 0b10000, 0b10000, 0b10000, 0b10001, 0b01110}},
    {'d', {0b11110, 0b10001, 0b10001, 0b10001, 0b10001, 0b10001, 0b11110}},
    {'e', {0b11111, 0b10000, 0b10000, 0b11110, 0b10000, 0b10000, 0b11111}},
    {'f', {0b11111, 0b10000, 0b10000, 0b11110, 0b10000, 0b10000, 0b10000}},
    {'i', {0b01110, 0b00100, 0b00100, 0b00100, 0b00100, 0b00100, 0b01110}},
    {'l', {0b10000, 0b10000, 0b10000, 0b10000, 0b10000, 0b10000, 0b11111}},
    {'n', {0b10001, 0b10001, 0b11001, 0b10101, 0b10011, 0b10001, 0b10001}},
    {'p', {0b11110, 0b10001, 0b10001, 0b11110, 0b10000, 0b10000, 0b10000}},
    {'r', {0b11110, 0b10001, 0b10001, 0b11110, 0b10100, 0b10010, 0b10001}},
    {'t', {0b11111, 0b00100, 0b00100, 0b00100, 0b00100, 0b00100, 0b00100}},
    {'u', {0b10001, 0b10001, 0b10001, 0b10001, 0b10001, 0b10001, 0b01110}},
    {'x', {0b10001, 0b10001, 0b01010, 0b00100, 0b01010, 0b10001, 0b10001}},
}};

}  // namespace

void Canvas::Caption(size_t left, size_t top, std::string_view text) {
  for (const char letter : text) {
    const auto* glyph = std::ranges::find(kGlyphs, letter, &Glyph::letter);
    for (size_t y = 0; glyph != kGlyphs.end() && y < kCaptionHeight; ++y) {
      for (size_t x = 0; x < kGlyphColumns * kDot; ++x) {
        if ((glyph->rows[y / kDot] & (0b10000U >> (x / kDot))) != 0) At(left + x, top + y) = {};
      }
    }
    left += (kGlyphColumns + 1) * kDot;
  }
}

std::vector<std::byte> Canvas::ToPng() const {
  static_assert(sizeof(Rgb) == 3);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width_);
  image.height = static_cast<png_uint_32>(height_);
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<std::byte> png(size);
  if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels_.data(), 0, nullptr) == 0) {
    throw std::runtime_error(image.message);
  }
  png.resize(size);
  return png;
}

}  // namespace clrig::internal::golden
