// The bytes that a call's origins, regions and pitches stand for. Each refuses invalid ones.

#ifndef CLRIG_FAKES_MODEL_REGIONS_H_
#define CLRIG_FAKES_MODEL_REGIONS_H_

#include "clrig/fakes/model/image_layout.h"
#include "clrig/fakes/model/rect.h"

namespace clrig::internal {

bool HasSlices(cl_mem_object_type type);

// In a buffer or in the host's memory.
Rect RectOf(const size_t* origin, const size_t* region, size_t row_pitch, size_t slice_pitch);

Rect ImageRect(const ImageLayout& layout, const size_t* origin, const size_t* region);

// Where the pixels of `rect`, in an image of this type, lie in the host's memory.
Rect HostRect(cl_mem_object_type type, const Rect& rect, size_t row_pitch, size_t slice_pitch);

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_REGIONS_H_
