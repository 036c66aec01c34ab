// Where the runtime of an FPGA departs from the specification. docs/xrt.md describes each.

#ifndef CLRIG_FAKES_SIM_PROFILE_FPGA_TRAITS_H_
#define CLRIG_FAKES_SIM_PROFILE_FPGA_TRAITS_H_

#include <string>
#include <vector>

namespace clrig {

struct FpgaTraits {
  // A program is built once it is created from a binary, and clBuildProgram does nothing.
  bool builds_at_creation = false;

  // While a program lives, its devices take no other binary.
  bool one_binary_at_a_time = false;

  // clCreateProgramWithSource is refused.
  bool refuses_sources = false;

  // clCreateKernel takes "kernel:{unit,unit}", and the queries about compute units are answered.
  bool compute_units = false;

  // A map returns the buffer's one host copy. It needs no unmap, and may be held while kernels run.
  bool lasting_maps = false;

  // A buffer's host copy and its device copy meet only when the host migrates it.
  bool explicit_migration = false;

  // The memory banks, such as "DDR[0]", in the order of their indices. With none, there is no
  // CL_MEM_EXT_PTR_XILINX.
  std::vector<std::string> banks{};

  bool operator==(const FpgaTraits&) const = default;
};

}  // namespace clrig

#endif  // CLRIG_FAKES_SIM_PROFILE_FPGA_TRAITS_H_
