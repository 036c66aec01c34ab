// A program's kernels as machine code, each made and loaded when it is first needed.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_EXECUTABLE_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_EXECUTABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fakes/engine/llvm/helper/compile/cache.h"
#include "fakes/engine/llvm/helper/compile/llvm.h"
#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

// A copy of the machine code, with variables of its own, for one thread.
class LoadedCode {
 public:
  // Throws std::runtime_error.
  explicit LoadedCode(const MachineCode& code);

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
  struct Kernel {
    std::array<std::optional<LoadedKernel>, 3> variants;  // for each value of Checks

    // The accesses that the engine has had to mark, in launches without and with a footprint.
    std::array<uint64_t, 2> slow_marks{};
  };

  Executable(std::string bitcode, const Cache& cache)
      : bitcode_(std::move(bitcode)), digest_(Digest(bitcode_)), cache_(cache) {}

  Kernel& operator[](const std::string& name) { return kernels_[name]; }

  // `threads` must be the same each time. Throws std::runtime_error.
  const LoadedKernel& Load(const std::string& name, Checks checks, size_t threads);

 private:
  const std::string bitcode_;
  const std::string digest_;
  const Cache& cache_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_EXECUTABLE_H_
