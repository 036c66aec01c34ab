// All that is known of a built program. It holds the sources, so it outlasts a change of POCL.

#ifndef CLRIG_FAKES_ENGINE_PROGRAM_IMAGE_H_
#define CLRIG_FAKES_ENGINE_PROGRAM_IMAGE_H_

#include <string>
#include <vector>

#include "clrig/fakes/engine/pocl/helper/protocol.h"

namespace clrig::internal::engine {

struct ProgramImage {
  std::string device{};  // from DescribeCompilerTarget
  helper::Recipe recipe{};
  bool compiled = false;                      // by POCL
  std::vector<helper::KernelInfo> kernels{};  // if it is a compiled executable
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_PROGRAM_IMAGE_H_
