// The configuration files of v++.

#include "fakes/engine/fpga/connectivity.h"

#include <stdexcept>

#include "clrig/tests/fakes/engine/fpga/samples.h"
#include "clrig/tests/fuzz/target.h"
#include "fakes/engine/internal/stand_in_v1.h"

namespace clrig::fuzz {

namespace engine = internal::engine;

std::vector<std::string> Seeds() {
  return {"connectivity.sc=source_1.out:sink_1.in\n[hls]\nclock=300\n",
          "[connectivity]\nnk=add:2:x.y # two\nnk=sink:1\nsp=x.out_r:HBM[0:3].1.RAMA\n"
          "sp=y.m_axi_right:bank1\nstream_connect=source_1.out:sink_1.in:64\n"};
}

bool Accepts(std::string_view input) {
  engine::ProgramImage image = {.kernels = engine::StreamKernels()};
  image.kernels.push_back(engine::AddKernel());
  try {
    engine::Connectivity connectivity;
    connectivity.Read("link.cfg", input);
    image.design = connectivity.Apply(image.kernels);
  } catch (const std::invalid_argument&) {
    return false;
  }
  Require(engine::ReadStandIn1(engine::WriteStandIn1(image)).has_value(),
          "the design fits the kernels");
  return true;
}

}  // namespace clrig::fuzz
