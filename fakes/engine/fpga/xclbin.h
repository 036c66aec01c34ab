// What the container of a real bitstream says of its kernels.

#ifndef CLRIG_FAKES_ENGINE_FPGA_XCLBIN_H_
#define CLRIG_FAKES_ENGINE_FPGA_XCLBIN_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace clrig::internal::engine {

struct BitstreamArgument {
  // In the order of the metadata's addressQualifier.
  enum class Kind { kValue, kGlobal, kConstant, kLocal, kStream };

  std::string name;
  std::string type_name;
  Kind kind = Kind::kValue;
  uint64_t size = 0;  // as the host gives it; 0 if unknown
};

struct BitstreamKernel {
  std::string name;
  std::vector<BitstreamArgument> arguments{};  // those that the host sets
  std::vector<std::string> units{};
};

// None if the container has no metadata. Throws std::invalid_argument with the reason, if it is
// cut or damaged.
std::vector<BitstreamKernel> ReadXclbin(std::span<const std::byte> binary);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_FPGA_XCLBIN_H_
