// How the kernels of a stand-in binary are laid out on an FPGA, as a `v++` configuration says.

#ifndef CLRIG_FAKES_ENGINE_COMMON_DESIGN_H_
#define CLRIG_FAKES_ENGINE_COMMON_DESIGN_H_

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace clrig::internal::engine {

// One copy of a kernel.
struct ComputeUnit {
  static auto Fields(auto& self) { return std::tie(self.name, self.kernel, self.banks); }

  std::vector<std::string> BanksOf(size_t parameter) const {
    return parameter < banks.size() ? banks[parameter] : std::vector<std::string>();
  }

  std::string name;  // "vadd_1"
  std::string kernel;

  // For each parameter, the banks that it reaches, such as "DDR[1]" or "HBM[3]". None if it is no
  // pointer, or if the configuration leaves it to the device's default.
  std::vector<std::vector<std::string>> banks{};
};

struct StreamEnd {
  uint32_t unit = 0;  // in Design::units
  uint32_t parameter = 0;
};

// From one compute unit to another.
struct Stream {
  StreamEnd from;
  StreamEnd to;
  uint64_t depth = 0;  // in elements; 0 if the configuration gives none
};

struct Design {
  static auto Fields(auto& self) { return std::tie(self.units, self.streams); }

  std::vector<ComputeUnit> units{};  // at least one for each kernel
  std::vector<Stream> streams{};
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_COMMON_DESIGN_H_
