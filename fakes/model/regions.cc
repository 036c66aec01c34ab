#include "clrig/fakes/model/regions.h"

#include <string>

#include "clrig/fakes/model/refusal.h"

namespace clrig::internal {

bool HasSlices(cl_mem_object_type type) {
  return type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
         type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

Rect RectOf(const size_t* origin, const size_t* region, size_t row_pitch, size_t slice_pitch) {
  constexpr cl_int kCode = CL_INVALID_VALUE;
  Require(origin != nullptr && region != nullptr, kCode, "an origin or the region is null");
  Require(region[0] > 0 && region[1] > 0 && region[2] > 0, kCode, "the region has a size of 0");
  if (row_pitch == 0) row_pitch = region[0];
  Require(row_pitch >= region[0], kCode, "a row pitch is less than the region's width");
  const size_t least_slice_pitch = Product(region[1], row_pitch, kCode);
  if (slice_pitch == 0) slice_pitch = least_slice_pitch;
  Require(slice_pitch >= least_slice_pitch && slice_pitch % row_pitch == 0, kCode,
          "a slice pitch must be a multiple of the row pitch that holds the region's rows");
  const size_t offset =
      Sum(Sum(Product(origin[2], slice_pitch, kCode), Product(origin[1], row_pitch, kCode), kCode),
          origin[0], kCode);
  return {offset, region[0], region[1], region[2], row_pitch, slice_pitch};
}

Rect ImageRect(const ImageLayout& layout, const size_t* origin, const size_t* region) {
  Require(origin != nullptr && region != nullptr, CL_INVALID_VALUE,
          "the origin or the region is null");
  for (size_t i = 0; i < 3; ++i) {
    if (region[i] > 0 && Sum(origin[i], region[i], CL_INVALID_VALUE) <= layout.extent[i]) continue;
    Refuse(CL_INVALID_VALUE,
           "in dimension " + std::to_string(i) + ", origin " + std::to_string(origin[i]) +
               " and region " + std::to_string(region[i]) +
               " are empty or do not fit the image's " + std::to_string(layout.extent[i]));
  }
  return {layout.OffsetOf(origin[0], origin[1], origin[2]),
          region[0] * layout.pixel_size,
          region[1],
          region[2],
          layout.row_step,
          layout.slice_step};
}

Rect HostRect(cl_mem_object_type type, const Rect& rect, size_t row_pitch, size_t slice_pitch) {
  Require(slice_pitch == 0 || HasSlices(type), CL_INVALID_VALUE,
          "the slice pitch must be 0 for a 1-D or 2-D image");
  if (row_pitch == 0) row_pitch = rect.width;
  Require(row_pitch >= rect.width, CL_INVALID_VALUE,
          "the row pitch is less than a row of the region");
  const bool rows_are_slices = type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const size_t least = Product(row_pitch, rows_are_slices ? 1 : rect.rows, CL_INVALID_VALUE);
  if (slice_pitch == 0) slice_pitch = least;
  Require(slice_pitch >= least, CL_INVALID_VALUE,
          "the slice pitch is less than a slice of the region");
  return {0,          rect.width, rect.rows, rect.slices, rows_are_slices ? slice_pitch : row_pitch,
          slice_pitch};
}

}  // namespace clrig::internal
