// The copies of a kernel on an FPGA: naming them, asking about them and choosing one.

#ifndef CLRIG_FAKES_SIM_API_COMPUTE_UNITS_H_
#define CLRIG_FAKES_SIM_API_COMPUTE_UNITS_H_

#include <string>
#include <string_view>
#include <vector>

#include "fakes/sim/api/launch.h"
#include "fakes/sim/objects/objects.h"

namespace clrig::internal::sim {

// CL_KERNEL_COMPUTE_UNIT_COUNT, of XRT's cl_ext_xilinx.h.
inline constexpr cl_kernel_info kKernelComputeUnitCount = 0x1300;

bool KnowsComputeUnits(const Program& program);

// What clCreateKernel is given.
struct KernelName {
  // Takes "kernel:{unit,unit}" apart, if the program's devices know that form.
  static KernelName Read(const Program& program, std::string_view text);

  std::string kernel;
  std::vector<std::string> units{};  // none for all
};

// Refuses if the design has none of them.
void KeepNamedUnits(Kernel& kernel, const KernelName& name);

// A binary that has no design counts as one unit.
cl_uint CountUnits(const Kernel& kernel);

// For xclGetComputeUnitInfo.
cl_int ReplyAboutUnit(const Kernel& kernel, cl_uint index, cl_uint parameter, const Reply& reply);

// Gives the launch the least used of the kernel's units in this build, as XRT does.
void ChooseUnit(const Kernel& kernel, const Program::Build& build, Launch& launch);

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_COMPUTE_UNITS_H_
