// Positions and sizes in images and in buffers that hold rectangles.

#ifndef CLRIG_RUNTIME_GEOMETRY_H_
#define CLRIG_RUNTIME_GEOMETRY_H_

#include <cstddef>

namespace clrig {

struct Origin {
  size_t x = 0;
  size_t y = 0;
  size_t z = 0;
};

struct Region {
  size_t width = 1;
  size_t height = 1;
  size_t depth = 1;
};

// A part of an image, in pixels. An array's layer is the axis after the image's last.
struct Box {
  Origin origin{};
  Region region{};
};

// The distances between an image's rows and slices in memory. 0 means tightly packed.
struct Pitches {
  size_t row_bytes = 0;
  size_t slice_bytes = 0;
};

// Where a rectangle lies in a buffer or in host memory, in elements. 0 means tightly packed.
struct Placement {
  Origin origin{};
  size_t row_length = 0;
  size_t slice_length = 0;
};

}  // namespace clrig

#endif  // CLRIG_RUNTIME_GEOMETRY_H_
