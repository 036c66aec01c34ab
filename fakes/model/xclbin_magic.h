#ifndef CLRIG_FAKES_MODEL_XCLBIN_MAGIC_H_
#define CLRIG_FAKES_MODEL_XCLBIN_MAGIC_H_

#include <cstddef>
#include <span>
#include <string_view>

namespace clrig::internal {

// Whether it begins as the container of a real FPGA bitstream does.
inline bool IsXclbin(std::span<const std::byte> binary) {
  return std::string_view(reinterpret_cast<const char*>(binary.data()), binary.size())
      .starts_with("xclbin2");
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_MODEL_XCLBIN_MAGIC_H_
