// All that is known of a built program. It holds the sources, so it outlasts a change of POCL.

#ifndef CLRIG_FAKES_SIM_INTERNAL_PROGRAM_IMAGE_H_
#define CLRIG_FAKES_SIM_INTERNAL_PROGRAM_IMAGE_H_

#include <string>
#include <vector>

#include "clrig/fakes/sim/internal/helper/protocol.h"

namespace clrig::internal::sim {

struct ProgramImage {
  std::string device{};  // from DescribeCompilerTarget
  helper::Recipe recipe{};
  bool compiled = false;                      // by POCL
  std::vector<helper::KernelInfo> kernels{};  // if it is a compiled executable
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_INTERNAL_PROGRAM_IMAGE_H_
