#include "clrig/runtime/nd_range.h"

#include <algorithm>

#include "clrig/runtime/internal/check.h"

namespace clrig {
namespace {

constexpr std::string_view kCall = "clrig::NDRange";

}  // namespace

NDRange::NDRange(std::span<const size_t> global)
    : dimensions_(static_cast<cl_uint>(global.size())) {
  if (global.empty() || global.size() > global_.size()) {
    throw Error(kCall, CL_INVALID_WORK_DIMENSION,
                "a range has 1 to 3 dimensions, not " + std::to_string(global.size()));
  }
  CopyDimensions(global, global_);
}

NDRange NDRange::WithLocal(std::span<const size_t> local) const {
  NDRange range = *this;
  CopyDimensions(local, range.local_);
  range.has_local_ = true;
  return range;
}

NDRange NDRange::WithOffset(std::span<const size_t> offset) const {
  NDRange range = *this;
  CopyDimensions(offset, range.offset_);
  range.has_offset_ = true;
  return range;
}

void NDRange::CopyDimensions(std::span<const size_t> from, std::array<size_t, 3>& to) const {
  if (from.size() != dimensions_) {
    throw Error(kCall, CL_INVALID_WORK_DIMENSION,
                internal::Count(from.size(), "value") + " for a range of " +
                    internal::Count(dimensions_, "dimension"));
  }
  std::ranges::copy(from, to.begin());
}

size_t NDRange::size() const {
  return internal::Multiply(internal::Multiply(global_[0], global_[1], kCall), global_[2], kCall);
}

std::string NDRange::ToString() const {
  const auto join = [this](const std::array<size_t, 3>& values, std::string_view separator) {
    std::string text = std::to_string(values[0]);
    for (cl_uint i = 1; i < dimensions_; ++i)
      text.append(separator).append(std::to_string(values[i]));
    return text;
  };
  std::string text = join(global_, " x ");
  if (has_local_) text += " in groups of " + join(local_, " x ");
  if (has_offset_) text += " from (" + join(offset_, ", ") + ")";
  return text;
}

}  // namespace clrig
