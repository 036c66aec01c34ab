// A host as written for XRT, which knows nothing of clrig. Usage: host XCLBIN

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include <array>
#include <fstream>
#include <iostream>
#include <iterator>
#include <numeric>
#include <stdexcept>
#include <vector>

#include <CL/opencl.hpp>

namespace {

constexpr int kCount = 1024;

// XRT uses memory in place only if it begins at a page.
alignas(4096) std::array<int, kCount + 1> values;
alignas(4096) std::array<int, kCount> sums;

cl::Device FindCard() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() != "Xilinx") continue;
    std::vector<cl::Device> cards;
    platform.getDevices(CL_DEVICE_TYPE_ACCELERATOR, &cards);
    return cards.at(0);
  }
  throw std::runtime_error("there is no Xilinx platform");
}

void AddPairs(const char* xclbin) {
  const cl::Device card = FindCard();
  const cl::Context context(card);
  const cl::CommandQueue queue(context, card);
  std::ifstream file(xclbin, std::ios::binary);
  const cl::Program::Binaries binaries = {{std::istreambuf_iterator<char>(file), {}}};
  const cl::Program program(context, {card}, binaries);
  cl::Kernel kernel(program, "pair_sums");

  const cl::Buffer in(context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, sizeof(values),
                      values.data());
  const cl::Buffer out(context, CL_MEM_USE_HOST_PTR | CL_MEM_WRITE_ONLY, sizeof(sums), sums.data());
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  kernel.setArg(2, kCount);
  queue.enqueueMigrateMemObjects({in}, 0);
  queue.enqueueTask(kernel);
  queue.enqueueMigrateMemObjects({out}, CL_MIGRATE_MEM_OBJECT_HOST);
  queue.finish();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: host XCLBIN");
  std::iota(values.begin(), values.end(), 0);
  AddPairs(argv[1]);
  for (size_t i = 0; i < sums.size(); ++i) {
    if (sums[i] != values[i] + values[i + 1]) throw std::runtime_error("a sum is wrong");
  }
  std::cout << "all " << kCount << " sums are right\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << "host: " << error.what() << '\n';
  return 1;
}
