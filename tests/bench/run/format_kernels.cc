// Kernels of halves and of the less common image formats. Each is left out on a device without its
// feature.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "tests/bench/run/more_kernels.h"

// After clrig's headers, which choose the version of OpenCL.
#include <CL/cl_half.h>

namespace clrig {
namespace {

void HalfMath(Stopwatch& watch) {
  Kernel kernel = watch.Build("halves", R"(
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      kernel void halves(global half4* out, global const half4* in) {
        half4 x = in[get_global_id(0)];
        out[get_global_id(0)] = sqrt(fma(x, x, (half4)1)) * 0.5h;
      })");
  const auto rounded = [](double value) { return cl_half_from_double(value, CL_HALF_RTE); };
  std::vector<cl_half> in(kCount);
  std::ranges::transform(RandomFloats(kCount, 1), in.begin(), rounded);
  const Buffer<cl_half> out(watch.context(), kCount);
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer), NDRange(kCount / 4).WithLocal({kGroup}));
  watch.Expect(out, [&](size_t i) {
    const double x = cl_half_to_float(in[i]);
    return cl_uint{rounded(std::sqrt(cl_half_to_float(rounded(x * x + 1))) / 2)};
  });
}

// Copies an image of that format, upside down.
void Flip(Stopwatch& watch, const std::string& name, const std::string& type,
          cl_image_format format) {
  const auto is_it = [&](cl_image_format other) {
    return other.image_channel_order == format.image_channel_order &&
           other.image_channel_data_type == format.image_channel_data_type;
  };
  if (std::ranges::none_of(watch.context().ImageFormats(CL_MEM_OBJECT_IMAGE2D), is_it)) return;
  Kernel kernel = watch.Build(
      name, "kernel void " + name + "(write_only " + type + " out, read_only " + type + R"( in) {
        int x = get_global_id(0), y = get_global_id(1);
        write_imagef(out, (int2)(x, y), read_imagef(in, (int2)(x, y ^ 511)));
      })");
  constexpr size_t kSide = 512;
  const ImageShape shape = ImageShape::Of2D(kSide, kSide);
  const Image out(watch.context(), format, shape);
  const size_t row = kSide * out.pixel_size();
  const std::vector<cl_uint> random = RandomIntegers(kSide * row, 1);
  const std::vector<cl_uchar> in(random.begin(), random.end());
  const Image in_image(watch.context(), format, shape, in);
  watch.Time(kernel.SetArgs(out, in_image), NDRange(kSide, kSide).WithLocal({16, 16}));
  std::vector<cl_uchar> pixels(in.size());
  watch.queue().ReadImage(out, out.whole(), pixels);
  watch.Expect(pixels, [&](size_t i) { return cl_uint{in[(i / row ^ 511) * row + i % row]}; });
}

}  // namespace

void TimeFormatKernels(Stopwatch& watch, const Device& device) {
  if (device.HasExtension("cl_khr_fp16")) HalfMath(watch);
  Flip(watch, "bgra", "image2d_t", {CL_BGRA, CL_UNORM_INT8});
  Flip(watch, "two_channels", "image2d_t", {CL_RG, CL_UNORM_INT8});
  Flip(watch, "srgb", "image2d_t", {CL_sRGBA, CL_UNORM_INT8});
  Flip(watch, "depths", "image2d_depth_t", {CL_DEPTH, CL_UNORM_INT16});
}

}  // namespace clrig
