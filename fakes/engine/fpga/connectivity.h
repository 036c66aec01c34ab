// The [connectivity] of `v++` configuration files: compute units, banks and streams.

#ifndef CLRIG_FAKES_ENGINE_FPGA_CONNECTIVITY_H_
#define CLRIG_FAKES_ENGINE_FPGA_CONNECTIVITY_H_

#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/engine/common/design.h"
#include "clrig/fakes/engine/common/program_image.h"

namespace clrig::internal::engine {

// Whether Vitis may give a parameter this name. It adds an ending to one such as `out`, which a
// hardware language reserves.
bool IsVitisNameOf(std::string_view name, const ParameterInfo& parameter);

// Both members throw std::invalid_argument, which begins with the file and line that are at fault.
class Connectivity {
 public:
  // Other sections and keys are ignored.
  void Read(const std::string& path, std::string_view text);

  Design Apply(const std::vector<KernelInfo>& kernels) const;

 private:
  struct Setting {
    std::string place;  // "link.cfg:7"
    std::string key;
    std::string value;
  };

  std::vector<Setting> settings_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_FPGA_CONNECTIVITY_H_
