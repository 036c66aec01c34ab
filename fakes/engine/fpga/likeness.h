// Whether a stand-in has the kernels of the bitstream that it stands for.

#ifndef CLRIG_FAKES_ENGINE_FPGA_LIKENESS_H_
#define CLRIG_FAKES_ENGINE_FPGA_LIKENESS_H_

#include <string>
#include <vector>

#include "clrig/fakes/engine/common/program_image.h"
#include "fakes/engine/fpga/xclbin.h"

namespace clrig::internal::engine {

struct Likeness {
  std::vector<std::string> differences;  // a host cannot be right for both
  std::vector<std::string> notes;        // it can
};

Likeness CompareWithBitstream(const ProgramImage& stand_in,
                              const std::vector<BitstreamKernel>& bitstream);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_FPGA_LIKENESS_H_
