// A program's kernels as machine code, each made and loaded when it is first needed.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_EXECUTABLE_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_EXECUTABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fakes/engine/llvm/helper/compile/cache.h"
#include "fakes/engine/llvm/helper/compile/kernel.h"
#include "fakes/engine/llvm/helper/compile/llvm.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

// A copy of the machine code, with variables of its own, for one thread.
class LoadedCode {
 public:
  // The program's variables lie in the block at that address. Throws std::runtime_error.
  LoadedCode(const MachineCode& code, std::span<const engine::ProgramVariable> variables,
             uint64_t block);

  State* state;
  Row row;
  const uint64_t* globals = nullptr;

 private:
  std::shared_ptr<llvm::OpaqueJit> jit_;
};

struct LoadedKernel {
  Plan plan;
  std::vector<LoadedCode> copies;
};

class Executable {
 public:
  Executable(std::string bitcode, std::vector<engine::ProgramVariable> variables,
             const Cache& cache)
      : bitcode_(std::move(bitcode)),
        digest_(Digest(bitcode_)),
        variables_(std::move(variables)),
        cache_(cache) {}

  // Kernels that are loaded from now on find the program's variables in the block at that address,
  // which must be mapped. A new block gets their first values. Throws std::runtime_error.
  void UseVariables(uint64_t block);

  bool Has(const KernelVariant& variant) const { return kernels_.contains({variant, 0}); }

  // `threads` must be the same each time. Each compute unit gets a copy of its own. Throws
  // std::runtime_error.
  const LoadedKernel& Load(const KernelVariant& variant, size_t threads, uint32_t compute_unit = 0);

  // The accesses of a kernel that the engine has had to mark, without or with a footprint.
  uint64_t& SlowMarks(const std::string& name, bool has_footprint) {
    return slow_marks_[name].at(has_footprint ? 1 : 0);
  }

 private:
  const std::string bitcode_;
  const std::string digest_;
  const std::vector<engine::ProgramVariable> variables_;
  const Cache& cache_;
  uint64_t block_ = 0;
  std::map<std::pair<KernelVariant, uint32_t>, LoadedKernel> kernels_;
  std::map<std::string, std::array<uint64_t, 2>> slow_marks_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_EXECUTABLE_H_
