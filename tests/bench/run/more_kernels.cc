#include "tests/bench/run/more_kernels.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace clrig {
namespace {

void Smooth(Stopwatch& watch) {
  Kernel kernel = watch.Build("images", R"(
      constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
      kernel void images(write_only image2d_t out, read_only image2d_t in) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        float4 sum = 0;
        for (int d = -1; d <= 1; ++d) sum += read_imagef(in, edge, at + (int2)(0, d));
        write_imagef(out, at, sum / 3);
      })");
  constexpr size_t kSide = 512;
  constexpr size_t kRow = 4 * kSide;
  const std::vector<cl_float> in = RandomFloats(kRow * kSide, 1);
  const ImageShape shape = ImageShape::Of2D(kSide, kSide);
  const Image out(watch.context(), {CL_RGBA, CL_FLOAT}, shape);
  const Image in_image(watch.context(), {CL_RGBA, CL_FLOAT}, shape, in);
  watch.Time(kernel.SetArgs(out, in_image), NDRange(kSide, kSide).WithLocal({16, 16}));
  std::vector<cl_float> pixels(in.size());
  watch.queue().ReadImage(out, out.whole(), pixels);
  watch.Expect(pixels, [&](size_t i) {
    return (in[i < kRow ? i : i - kRow] + in[i] + in[i + kRow < in.size() ? i + kRow : i]) / 3;
  });
}

void Grey(Stopwatch& watch) {
  Kernel kernel = watch.Build("bytes", R"(
      kernel void bytes(global uchar* out, global const uchar* in) {
        size_t i = get_global_id(0);
        out[i] = (77 * in[3 * i] + 150 * in[3 * i + 1] + 29 * in[3 * i + 2]) >> 8;
      })");
  const std::vector<cl_uint> random = RandomIntegers(3 * kCount, 1);
  const std::vector<cl_uchar> in(random.begin(), random.end());
  const Buffer<cl_uchar> out(watch.context(), kCount);
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer), NDRange(kCount).WithLocal({kGroup}));
  watch.Expect(out, [&](size_t i) {
    return (77U * in[3 * i] + 150U * in[3 * i + 1] + 29U * in[3 * i + 2]) >> 8U;
  });
}

void InPlace(Stopwatch& watch) {
  Kernel kernel = watch.Build("in_place", R"(
      kernel void in_place(global uint4* x, global const uint4* step) {
        x[get_global_id(0)] += step[get_global_id(0)];
      })");
  const std::vector<cl_uint> step = RandomIntegers(kCount, 1);
  const Buffer x(watch.context(), step);
  const Buffer step_buffer(watch.context(), step);
  watch.Time(kernel.SetArgs(x, step_buffer), NDRange(kCount / 4).WithLocal({kGroup}));
  watch.Expect(x, [&](size_t i) { return step[i] * (watch.launches() + 1); });
}

// Each work-item keeps 4 x 4 sums.
void Gemm(Stopwatch& watch) {
  Kernel kernel = watch.Build("gemm", R"(
      kernel void gemm(global float* c, global const float* a, global const float* b, int n) {
        local float ta[8][32], tb[8][32];
        int x = get_local_id(0), y = get_local_id(1);
        int col = get_group_id(0) * 32, row = get_group_id(1) * 32;
        float sums[4][4], left[4], right[4];
        for (int i = 0; i < 4; ++i)
          for (int j = 0; j < 4; ++j) sums[i][j] = 0;
        for (int t = 0; t < n; t += 8) {
          for (int i = 0; i < 4; ++i) {
            ta[x][y + 8 * i] = a[(row + y + 8 * i) * n + t + x];
            tb[y][x + 8 * i] = b[(t + y) * n + col + x + 8 * i];
          }
          barrier(CLK_LOCAL_MEM_FENCE);
          for (int k = 0; k < 8; ++k) {
            for (int i = 0; i < 4; ++i) left[i] = ta[k][y + 8 * i], right[i] = tb[k][x + 8 * i];
            for (int i = 0; i < 4; ++i)
              for (int j = 0; j < 4; ++j) sums[i][j] += left[i] * right[j];
          }
          barrier(CLK_LOCAL_MEM_FENCE);
        }
        for (int i = 0; i < 4; ++i)
          for (int j = 0; j < 4; ++j) c[(row + y + 8 * i) * n + col + x + 8 * j] = sums[i][j];
      })");
  constexpr size_t kSide = 256;
  const std::vector<cl_float> a = RandomFloats(kSide * kSide, 1);
  const std::vector<cl_float> b = RandomFloats(kSide * kSide, 2);
  const Buffer<cl_float> out(watch.context(), kSide * kSide);
  const Buffer a_buffer(watch.context(), a);
  const Buffer b_buffer(watch.context(), b);
  watch.Time(kernel.SetArgs(out, a_buffer, b_buffer, cl_int{kSide}),
             NDRange(kSide / 4, kSide / 4).WithLocal({8, 8}));
  watch.Expect(out, [&](size_t i) { return ElementOfProduct(a, b, kSide, i); });
}

void Scan(Stopwatch& watch) {
  Kernel kernel = watch.Build("scan", R"(
      kernel void scan(global uint* out, global const uint* in, local uint* part) {
        uint l = get_local_id(0);
        part[l] = in[get_global_id(0)];
        for (uint d = 1; d < get_local_size(0); d *= 2) {
          barrier(CLK_LOCAL_MEM_FENCE);
          uint before = l >= d ? part[l - d] : 0;
          barrier(CLK_LOCAL_MEM_FENCE);
          part[l] += before;
        }
        out[get_global_id(0)] = part[l];
      })");
  std::vector<cl_uint> values = RandomIntegers(kCount, 1);
  const Buffer<cl_uint> out(watch.context(), kCount);
  const Buffer in(watch.context(), values);
  watch.Time(kernel.SetArgs(out, in, Local<cl_uint>(kGroup)), NDRange(kCount).WithLocal({kGroup}));
  for (auto first = values.begin(); first != values.end(); first += kGroup)
    std::partial_sum(first, first + kGroup, first);
  watch.Expect(out, [&](size_t i) { return values[i]; });
}

// One step of a bitonic sort.
void SortStep(Stopwatch& watch) {
  Kernel kernel = watch.Build("sort_step", R"(
      kernel void sort_step(global uint* x, uint gap) {
        uint i = get_global_id(0), low = 2 * i - (i & (gap - 1)), high = low + gap;
        uint one = x[low], other = x[high];
        bool rises = (low & 2 * gap) == 0;
        x[low] = rises ? min(one, other) : max(one, other);
        x[high] = rises ? max(one, other) : min(one, other);
      })");
  constexpr cl_uint kGap = 64;
  const std::vector<cl_uint> in = RandomIntegers(kCount, 1);
  const Buffer x(watch.context(), in);
  watch.Time(kernel.SetArgs(x, kGap), NDRange(kCount / 2).WithLocal({kGroup}));
  watch.Expect(x, [&](size_t i) {
    const auto [least, most] = std::minmax(in[i], in[i ^ kGap]);
    return (i / kGap + i / kGap / 2) % 2 == 0 ? least : most;
  });
}

void AsyncCopies(Stopwatch& watch) {
  Kernel kernel = watch.Build("async_copies", R"(
      kernel void async_copies(global uint* out, global const uint* in) {
        local uint from[1024], to[1024];
        size_t first = get_group_id(0) * 1024;
        event_t done = async_work_group_copy(from, in + first, 1024, 0);
        wait_group_events(1, &done);
        for (uint i = get_local_id(0); i < 1024; i += get_local_size(0)) to[i] = from[1023 - i] + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        done = async_work_group_copy(out + first, to, 1024, 0);
        wait_group_events(1, &done);
      })");
  const std::vector<cl_uint> in = RandomIntegers(kCount, 1);
  const Buffer<cl_uint> out(watch.context(), kCount);
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer), NDRange(kCount / 4).WithLocal({kGroup}));
  watch.Expect(out, [&](size_t i) { return in[i ^ 1023U] + 1; });
}

}  // namespace

void TimeMoreKernels(Stopwatch& watch) {
  for (const auto run : {Smooth, Grey, InPlace, Gemm, Scan, SortStep, AsyncCopies}) run(watch);
}

}  // namespace clrig
