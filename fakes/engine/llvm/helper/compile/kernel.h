// From a program to the machine code of one of its kernels.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_KERNEL_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_KERNEL_H_

#include <compare>
#include <string>
#include <string_view>
#include <tuple>

#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

struct KernelVariant {
  static auto Fields(auto& self) {
    return std::tie(self.name, self.checks, self.is_concurrent, self.runs_in_step);
  }

  friend auto operator<=>(const KernelVariant&, const KernelVariant&) = default;

  std::string name;
  Checks checks = Checks::kNone;
  bool is_concurrent = false;  // several threads run it at once
  bool runs_in_step = false;   // on a device whose work-items do
};

// Throws std::runtime_error.
MachineCode CompileKernel(std::string_view bitcode, const KernelVariant& variant);

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILE_KERNEL_H_
