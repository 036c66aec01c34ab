// The conversion rules of OpenCL C's write_image, for clEnqueueFillImage.

#ifndef CLRIG_FAKES_SIM_API_FILL_COLOR_H_
#define CLRIG_FAKES_SIM_API_FILL_COLOR_H_

#include <cstddef>
#include <vector>

#include "clrig/runtime/opencl.h"

namespace clrig::internal::sim {

// `color` is RGBA of float, int or uint, as the format's channel type has it.
std::vector<std::byte> PixelOf(const cl_image_format& format, const void* color);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_FILL_COLOR_H_
