// Pixels, captions and PNG.

#ifndef CLRIG_TOOLS_GOLDEN_OUTPUT_CANVAS_H_
#define CLRIG_TOOLS_GOLDEN_OUTPUT_CANVAS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace clrig::internal::golden {

struct Rgb {
  uint8_t red = 0;
  uint8_t green = 0;
  uint8_t blue = 0;
};

class Canvas {
 public:
  static constexpr size_t kCaptionHeight = 14;

  Canvas(size_t width, size_t height, Rgb background)
      : width_(width), height_(height), pixels_(width * height, background) {}

  Rgb& At(size_t x, size_t y) { return pixels_.at((y * width_) + x); }

  // In black, 12 pixels a letter. It has only the letters of "expected", "actual" and "difference".
  void Caption(size_t left, size_t top, std::string_view text);

  // Throws std::runtime_error.
  std::vector<std::byte> ToPng() const;

 private:
  size_t width_;
  size_t height_;
  std::vector<Rgb> pixels_;
};

}  // namespace clrig::internal::golden

#endif  // CLRIG_TOOLS_GOLDEN_OUTPUT_CANVAS_H_
