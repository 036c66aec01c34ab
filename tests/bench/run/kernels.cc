// Times typical kernels on the first OpenCL device, for speed.py.
//
//   kernels launch       a launch of each of six kernels, whose results are checked
//   kernels once         the same, with one launch of each, for a slow device
//   kernels build        their builds, each with a first launch of one work-group
//   kernels large        the same for a generated kernel of 5,000 lines
//   kernels more         a launch of each kernel of more_kernels.cc
//   kernels words SIZE   a launch that updates so many bytes, a word in each work-item
//   kernels bytes SIZE   the same, a byte in each
//
// It prints its platform's name, and then a line for each kernel with its name and the seconds.

#include <bit>
#include <cmath>
#include <exception>
#include <iostream>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/runtime/system_api.h"
#include "tests/bench/run/more_kernels.h"
#include "tests/bench/run/stopwatch.h"

namespace clrig {
namespace {

void Saxpy(Stopwatch& watch) {
  Kernel kernel = watch.Build("saxpy", R"(
      kernel void saxpy(global float* out, global const float* x, global const float* y, float a) {
        size_t i = get_global_id(0);
        out[i] = a * x[i] + y[i];
      })");
  const std::vector<cl_float> x = RandomFloats(kCount, 1);
  const std::vector<cl_float> y = RandomFloats(kCount, 2);
  const Buffer<cl_float> out(watch.context(), kCount);
  const Buffer x_buffer(watch.context(), x);
  const Buffer y_buffer(watch.context(), y);
  watch.Time(kernel.SetArgs(out, x_buffer, y_buffer, 2.5F), NDRange(kCount).WithLocal({kGroup}));
  watch.Expect(out, [&](size_t i) { return 2.5 * x[i] + y[i]; });
}

void Matmul(Stopwatch& watch) {
  Kernel kernel = watch.Build("matmul", R"(
      kernel void matmul(global float* c, global const float* a, global const float* b, int n) {
        local float ta[16][16], tb[16][16];
        int x = get_local_id(0), y = get_local_id(1);
        int col = get_global_id(0), row = get_global_id(1);
        float sum = 0;
        for (int t = 0; t < n; t += 16) {
          ta[y][x] = a[row * n + t + x];
          tb[y][x] = b[(t + y) * n + col];
          barrier(CLK_LOCAL_MEM_FENCE);
          for (int k = 0; k < 16; ++k) sum += ta[y][k] * tb[k][x];
          barrier(CLK_LOCAL_MEM_FENCE);
        }
        c[row * n + col] = sum;
      })");
  constexpr size_t kSide = 256;
  const std::vector<cl_float> a = RandomFloats(kSide * kSide, 1);
  const std::vector<cl_float> b = RandomFloats(kSide * kSide, 2);
  const Buffer<cl_float> out(watch.context(), kSide * kSide);
  const Buffer a_buffer(watch.context(), a);
  const Buffer b_buffer(watch.context(), b);
  watch.Time(kernel.SetArgs(out, a_buffer, b_buffer, cl_int{kSide}),
             NDRange(kSide, kSide).WithLocal({16, 16}));
  watch.Expect(out, [&](size_t i) { return ElementOfProduct(a, b, kSide, i); });
}

void Reduce(Stopwatch& watch) {
  Kernel kernel = watch.Build("reduce", R"(
      kernel void reduce(global uint* out, global const uint* in, local uint* part) {
        uint l = get_local_id(0);
        part[l] = in[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint s = get_local_size(0) / 2; s > 0; s /= 2) {
          if (l < s) part[l] += part[l + s];
          barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (l == 0) out[get_group_id(0)] = part[0];
      })");
  const std::vector<cl_uint> in = RandomIntegers(kCount, 1);
  const Buffer<cl_uint> out(watch.context(), kCount / kGroup);
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer, Local<cl_uint>(kGroup)),
             NDRange(kCount).WithLocal({kGroup}));
  watch.Expect(out, [&](size_t group) {
    const auto part = std::span(in).subspan(group * kGroup, kGroup);
    return std::accumulate(part.begin(), part.end(), 0U);
  });
}

void Stencil(Stopwatch& watch) {
  Kernel kernel = watch.Build("stencil", R"(
      kernel void stencil(global float* out, global const float* in, int n) {
        int x = get_global_id(0), y = get_global_id(1);
        float sum = 0;
        for (int j = y - 1; j <= y + 1; ++j)
          for (int i = x - 1; i <= x + 1; ++i)
            if (i >= 0 && i < n && j >= 0 && j < n) sum += in[j * n + i];
        out[y * n + x] = sum / 9;
      })");
  constexpr size_t kSide = 1024;
  const std::vector<cl_float> in = RandomFloats(kSide * kSide, 1);
  const Buffer<cl_float> out(watch.context(), in.size());
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer, cl_int{kSide}),
             NDRange(kSide, kSide).WithLocal({16, 16}));
  watch.Expect(out, [&](size_t i) {
    double sum = 0;
    for (size_t neighbour = 0; neighbour < 9; ++neighbour) {
      // Before the first row or column, these wrap around to beyond the last.
      const size_t x = i % kSide + neighbour % 3 - 1;
      const size_t y = i / kSide + neighbour / 3 - 1;
      if (x < kSide && y < kSide) sum += in[y * kSide + x];
    }
    return sum / 9;
  });
}

void Histogram(Stopwatch& watch) {
  Kernel kernel = watch.Build("histogram", R"(
      kernel void histogram(global uint* bins, global const uchar* in, uint n) {
        local uint mine[256];
        uint l = get_local_id(0);
        mine[l] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&mine[in[i]]);
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_add(&bins[l], mine[l]);
      })");
  std::vector<cl_uint> counts(kGroup);
  const Buffer bins(watch.context(), counts);
  std::vector<cl_uchar> in;
  for (const cl_uint value : RandomIntegers(kCount, 1))
    ++counts[in.emplace_back(static_cast<cl_uchar>(value >> 16U))];
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(bins, in_buffer, cl_uint{kCount}),
             NDRange(kCount / 16).WithLocal({kGroup}));
  watch.Expect(bins, [&](size_t bin) { return counts[bin] * watch.launches(); });
}

void Math(Stopwatch& watch) {
  Kernel kernel = watch.Build("math", R"(
      kernel void math(global float* out, global const float* in) {
        size_t i = get_global_id(0);
        float sum = 0;
        for (int k = 1; k <= 8; ++k) {
          float x = in[i] + 0.25f * k;
          sum += sin(x) * cos(2 * x) + exp(-x) + log(x) + sqrt(x) + pow(x, 1.5f);
        }
        out[i] = sum;
      })");
  const std::vector<cl_float> in = RandomFloats(kCount / 16, 1);
  const Buffer<cl_float> out(watch.context(), in.size());
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer), NDRange(in.size()).WithLocal({kGroup}));
  watch.Expect(out, [&](size_t i) {
    double sum = 0;
    for (int k = 1; k <= 8; ++k) {
      const double x = in[i] + 0.25 * k;
      sum += std::sin(x) * std::cos(2 * x) + std::exp(-x) + std::log(x) + std::sqrt(x) +
             std::pow(x, 1.5);
    }
    return sum;
  });
}

// Like an unrolled hash: of every five lines, one loads, one branches and one calls a built-in.
void Large(Stopwatch& watch) {
  const std::vector<cl_uint> constants = RandomIntegers(1000, 1);
  std::string source = R"(
      kernel void large(global uint* out, global const uint* in) {
        uint i = get_global_id(0), a = i, b = 1, c = 2;
      )";
  for (const cl_uint constant : constants) {
    const std::string k = std::to_string(constant) + "u";
    source.append("a += in[(i + ").append(k).append(") % 256];\n");
    source.append("b = rotate(b ^ a, ").append(k).append(" % 32);\n");
    source.append("c = c * ").append(k).append(" + b;\n");
    source.append("if (c & 64) a ^= c >> 3;\n");
    source.append("b += a - ").append(k).append(";\n");
  }
  Kernel kernel = watch.Build("large", source + "out[i] = a ^ b ^ c;\n}");
  const std::vector<cl_uint> in = RandomIntegers(kGroup, 2);
  const Buffer<cl_uint> out(watch.context(), kGroup);
  const Buffer in_buffer(watch.context(), in);
  watch.Time(kernel.SetArgs(out, in_buffer), NDRange(kGroup).WithLocal({kGroup}));
  watch.Expect(out, [&](size_t i) {
    auto a = static_cast<cl_uint>(i);
    cl_uint b = 1;
    cl_uint c = 2;
    for (const cl_uint k : constants) {
      a += in[(i + k) % kGroup];
      b = std::rotl(b ^ a, static_cast<int>(k % 32));
      c = c * k + b;
      if ((c & 64U) != 0) a ^= c >> 3U;
      b += a - k;
    }
    return a ^ b ^ c;
  });
}

// The host keeps no copy, so that the memory of the run is the buffer's and the device's own.
template <class T>
void Update(Stopwatch& watch, const std::string& type, size_t bytes) {
  Kernel kernel = watch.Build(
      "update", "kernel void update(global " + type + "* x) { ++x[get_global_id(0)]; }");
  const size_t count = bytes / sizeof(T);
  const Buffer<T> x(watch.context(), count);
  watch.queue().Fill(x, 0);
  watch.Time(kernel.SetArgs(x), NDRange(count).WithLocal({kGroup}));
  if (watch.queue().Read(x.Slice(count - 1, 1)).front() != watch.launches())
    throw std::runtime_error("update has a wrong result");
}

void TimeKernels(std::string_view task, size_t size) {
  using enum Stopwatch::Times;
  SystemApi api;
  const Device device = FindDevices(api).front();
  std::cout << device.GetPlatform().Info<CL_PLATFORM_NAME>() << '\n';
  Stopwatch watch(device, task == "build" || task == "large" ? kBuild
                          : task == "once"                   ? kOneLaunch
                                                             : kLaunches);
  if (task == "launch" || task == "once" || task == "build") {
    for (const auto run : {Saxpy, Matmul, Reduce, Stencil, Histogram, Math}) run(watch);
  } else if (task == "large") {
    Large(watch);
  } else if (task == "formats") {
    TimeFormatKernels(watch, device);
  } else if (task == "more") {
    TimeMoreKernels(watch);
  } else if (task == "opencl-c-2") {
    TimeOpenClC2Kernels(watch, device);
  } else if (task == "groups") {
    TimeGroupKernels(watch);
  } else if (task == "words") {
    Update<cl_uint>(watch, "uint", size);
  } else if (task == "bytes") {
    Update<cl_uchar>(watch, "uchar", size);
  } else {
    throw std::runtime_error(
        "the task must be launch, once, build, large, formats, opencl-c-2, more, groups, words or "
        "bytes");
  }
}

}  // namespace
}  // namespace clrig

int main(int argc, char** argv) {
  try {
    clrig::TimeKernels(argc > 1 ? argv[1] : "", argc > 2 ? std::stoull(argv[2]) : 0);
  } catch (const std::exception& error) {
    std::cerr << "kernels: " << error.what() << '\n';
    return 1;
  }
}
