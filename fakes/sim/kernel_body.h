// What a C++ stand-in for a kernel can take. Its parameters are the kernel's signature:
//
//   simulator.DefineKernel("shade", [](
//       clrig::NDRange range,                      // optional, and no argument
//       std::span<const float> in,                 // global const float*
//       std::span<float> out,                      // global float*
//       clrig::LocalSpan<int> scratch,             // local int*
//       clrig::ImageView<const cl_uchar4> texture, // read_only image2d_t
//       clrig::SamplerState sampler,               // sampler_t
//       cl_float2 scale) { ... });                 // a scalar, vector or struct
//
// A body runs once for a whole launch, on any thread, and never beside another command. Its
// arguments are valid until it returns. It must not make a blocking OpenCL call.

#ifndef CLRIG_FAKES_SIM_KERNEL_BODY_H_
#define CLRIG_FAKES_SIM_KERNEL_BODY_H_

#include <cstddef>
#include <span>
#include <type_traits>

#include "clrig/fakes/model/image_layout.h"      // IWYU pragma: export
#include "clrig/fakes/model/kernel_signature.h"  // IWYU pragma: export
#include "clrig/runtime/opencl.h"

namespace clrig {

// One block of local memory for the whole launch, poisoned when the body starts.
template <class T>
struct LocalSpan : std::span<T> {
  explicit LocalSpan(std::span<T> memory) : std::span<T>(memory) {}
};

// An image's pixels as they are stored, so `Pixel` must have the size of its format. A const
// `Pixel` makes the image read_only; otherwise it is write_only.
template <class Pixel, cl_mem_object_type kType = CL_MEM_OBJECT_IMAGE2D>
class ImageView {
 public:
  ImageView(std::byte* data, const internal::ImageLayout& layout) : data_(data), layout_(layout) {}

  // An array's index follows the image's own coordinates. Throws std::out_of_range.
  Pixel& operator()(size_t x, size_t y = 0, size_t z = 0) const {
    return *reinterpret_cast<Pixel*>(data_ + layout_.OffsetOf(x, y, z));
  }

  // The limits of x, y and z.
  size_t width() const { return layout_.extent[0]; }
  size_t height() const { return layout_.extent[1]; }
  size_t depth() const { return layout_.extent[2]; }

  const cl_image_format& format() const { return layout_.format; }

 private:
  std::byte* data_;
  internal::ImageLayout layout_;
};

}  // namespace clrig

#endif  // CLRIG_FAKES_SIM_KERNEL_BODY_H_
