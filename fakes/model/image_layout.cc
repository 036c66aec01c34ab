#include "clrig/fakes/model/image_layout.h"

#include <stdexcept>
#include <string>

namespace clrig::internal {

size_t ImageLayout::OffsetOf(size_t x, size_t y, size_t z) const {
  using std::to_string;
  if (x >= extent[0] || y >= extent[1] || z >= extent[2]) {
    throw std::out_of_range("pixel (" + to_string(x) + ", " + to_string(y) + ", " + to_string(z) +
                            ") is outside an image of " + to_string(extent[0]) + " x " +
                            to_string(extent[1]) + " x " + to_string(extent[2]));
  }
  return x * pixel_size + y * row_step + z * slice_step;
}

}  // namespace clrig::internal
