// The sizes of image formats.

#ifndef CLRIG_RUNTIME_INTERNAL_PIXEL_FORMAT_H_
#define CLRIG_RUNTIME_INTERNAL_PIXEL_FORMAT_H_

#include <cstddef>

#include "clrig/runtime/opencl.h"

namespace clrig::internal {

// The bytes in one pixel, or 0 if core OpenCL has no such format.
size_t PixelSize(const cl_image_format& format);

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_PIXEL_FORMAT_H_
