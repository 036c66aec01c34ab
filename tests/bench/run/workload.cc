// An ordinary OpenCL program for speed.py to time on several drivers in turn.
//
// It prints its platform's name, and then answers each line of standard input with the seconds that
// one write, launch and read took: "round-trips COUNT" or "long-kernel STEPS".

#include <algorithm>
#include <chrono>
#include <exception>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"
#include "clrig/runtime/system_api.h"

namespace clrig {
namespace {

constexpr const char* kSource = R"(
    kernel void increment(global uint* values) { ++values[get_global_id(0)]; }

    kernel void scramble(global uint* values, uint steps) {
      uint x = values[get_global_id(0)];
      for (uint i = 0; i < steps; ++i) x = (x ^ (x >> 15)) * 2654435761u + i;
      values[get_global_id(0)] = x;
    })";

constexpr size_t kValues = 4096 / sizeof(cl_uint);

cl_uint Scrambled(cl_uint x, cl_uint steps) {
  for (cl_uint i = 0; i < steps; ++i) x = (x ^ (x >> 15)) * 2654435761U + i;
  return x;
}

class Workload {
 public:
  explicit Workload(const Device& device)
      : context_(device), queue_(context_, device), buffer_(context_, kValues) {
    const auto program = Program::FromSource(context_, kSource);
    program.Build();
    increment_ = Kernel(program, "increment");
    scramble_ = Kernel(program, "scramble");
    std::iota(input_.begin(), input_.end(), 0);
  }

  // The median leaves out the trips during which another process had the core.
  double RoundTrips(cl_uint count) {
    increment_.SetArgs(buffer_);
    std::vector<double> seconds(std::max(count, 1U));
    for (double& each : seconds) {
      ++input_.back();
      each = RoundTrip(increment_, nullptr);
      if (output_.back() != input_.back() + 1) throw std::runtime_error("a wrong increment");
    }
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  }

  double LongKernel(cl_uint steps) {
    const size_t group = 16;
    const double seconds = RoundTrip(scramble_.SetArgs(buffer_, steps), &group);
    if (output_.back() != Scrambled(input_.back(), steps))
      throw std::runtime_error("a wrong scramble");
    return seconds;
  }

 private:
  // The bare calls, with no events: the cheapest way to ask any driver for this.
  double RoundTrip(const Kernel& kernel, const size_t* group) {
    Api& api = queue_.api();
    const size_t bytes = kValues * sizeof(cl_uint);
    const auto start = std::chrono::steady_clock::now();
    if (api.clEnqueueWriteBuffer(queue_.get(), buffer_.get(), CL_FALSE, 0, bytes, input_.data(), 0,
                                 nullptr, nullptr) != CL_SUCCESS ||
        api.clEnqueueNDRangeKernel(queue_.get(), kernel.get(), 1, nullptr, &kValues, group, 0,
                                   nullptr, nullptr) != CL_SUCCESS ||
        api.clEnqueueReadBuffer(queue_.get(), buffer_.get(), CL_TRUE, 0, bytes, output_.data(), 0,
                                nullptr, nullptr) != CL_SUCCESS) {
      throw std::runtime_error("a command failed");
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  Context context_;
  Queue queue_;
  Buffer<cl_uint> buffer_;
  Kernel increment_;
  Kernel scramble_;
  std::vector<cl_uint> input_ = std::vector<cl_uint>(kValues);
  std::vector<cl_uint> output_ = std::vector<cl_uint>(kValues);
};

void Serve(Api& api) {
  const Device device = FindDevices(api).front();
  Workload workload(device);
  std::cout << device.GetPlatform().Info<CL_PLATFORM_NAME>() << '\n';
  std::string task;
  // Reading std::cin flushes std::cout.
  for (cl_uint amount = 0; std::cin >> task >> amount;) {
    if (task == "round-trips") {
      std::cout << workload.RoundTrips(amount) << '\n';
    } else if (task == "long-kernel") {
      std::cout << workload.LongKernel(amount) << '\n';
    } else {
      throw std::runtime_error("no task is called " + task);
    }
  }
}

}  // namespace
}  // namespace clrig

int main() {
  try {
    clrig::SystemApi api;
    clrig::Serve(api);
  } catch (const std::exception& error) {
    std::cerr << "workload: " << error.what() << '\n';
    return 1;
  }
}
