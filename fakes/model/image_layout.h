// Where an image's pixels lie, and how a sampler reads them.

#ifndef CLRIG_FAKES_MODEL_IMAGE_LAYOUT_H_
#define CLRIG_FAKES_MODEL_IMAGE_LAYOUT_H_

#include <array>
#include <cstddef>

#include "clrig/runtime/opencl.h"

namespace clrig {

struct SamplerState {
  bool normalized_coordinates = true;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

namespace internal {

// The images of an array count as rows if they are 1-D, and as slices if they are 2-D.
struct ImageLayout {
  // Throws std::out_of_range.
  size_t OffsetOf(size_t x, size_t y, size_t z) const;

  cl_image_format format{};
  size_t pixel_size = 0;
  std::array<size_t, 3> extent = {1, 1, 1};
  size_t row_step = 0;
  size_t slice_step = 0;
};

}  // namespace internal

}  // namespace clrig

#endif  // CLRIG_FAKES_MODEL_IMAGE_LAYOUT_H_
