// Usage: hls STAND_IN KERNEL...
//
// Runs each of the kernels in hls_add.cc and hls_kernels.cc on the first device and natively, and
// compares the results. It prints the kernel's name and both times of a second run.

#include <exception>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "clrig/runtime/system_api.h"
#include "tests/bench/run/stopwatch.h"

using HlsKernel = void(const int* a, const int* b, int* out, int n);

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" HlsKernel add, multiply, median, checksum, bursts;

namespace clrig {
namespace {

void TimeBoth(const Queue& queue, const Context& context, const Program& program,
              const std::string& name) {
  const std::map<std::string, HlsKernel*> native = {{"add", add},
                                                    {"multiply", multiply},
                                                    {"median", median},
                                                    {"checksum", checksum},
                                                    {"bursts", bursts}};
  std::vector<int> in;
  for (const cl_uint value : RandomIntegers(kCount, 1))
    in.push_back(static_cast<int>(value % 1000));
  std::vector<int> expected(kCount);
  const Buffer in_buffer(context, in);
  const Buffer out(context, expected);
  Kernel kernel(program, name);
  kernel.SetArgs(in_buffer, in_buffer, out, cl_int{kCount});
  double ours = 0;
  double theirs = 0;
  for (int run = 0; run < 2; ++run) {
    ours = SecondsFor([&] {
      queue.Launch(kernel);
      queue.Finish();
    });
    theirs = SecondsFor([&] { native.at(name)(in.data(), in.data(), expected.data(), kCount); });
  }
  if (queue.Read(out) != expected) throw std::runtime_error(name + " has a wrong result");
  std::cout << name << ' ' << ours << ' ' << theirs << '\n';
}

void TimeAll(std::span<char*> arguments) {
  std::ifstream file(arguments[0], std::ios::binary);
  const std::string binary(std::istreambuf_iterator<char>(file), {});
  SystemApi api;
  const Device device = FindDevices(api).at(0);
  const Context context(device);
  const Program program =
      Program::FromBinaries(context, std::span(&device, 1), {std::as_bytes(std::span(binary))});
  program.Build();
  for (const char* const name : arguments.subspan(1))
    TimeBoth(Queue(context, device), context, program, name);
}

}  // namespace
}  // namespace clrig

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: hls STAND_IN KERNEL...");
  clrig::TimeAll(std::span(argv, argc).subspan(1));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
