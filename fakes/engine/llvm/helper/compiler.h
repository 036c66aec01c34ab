// Builds recipes with POCL.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILER_H_

#include <string>
#include <vector>

#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "fakes/engine/llvm/helper/pocl.h"

namespace clrig::internal::helper {

class Compiler {
 public:
  explicit Compiler(const Pocl& pocl);

  // Null if the build fails. Adds to `log`.
  Owned<cl_program> Build(const Recipe& recipe, std::string& log) const;
  Owned<cl_program> Compile(const Unit& unit, bool link, std::string& log) const;

  // The sizes of values are left at 0.
  std::vector<KernelInfo> Describe(cl_program program) const;

  // POCL's binary, for which it compiles every kernel to machine code.
  std::string Export(cl_program program) const;

 private:
  Owned<cl_program> Own(cl_program program) const { return {program, cl_.clReleaseProgram}; }
  Owned<cl_program> FromSource(const std::string& text) const;
  Owned<cl_program> Import(const std::string& binary) const;
  Owned<cl_program> Link(const Recipe& recipe, std::string& log) const;
  std::string LogOf(cl_program program) const;
  ParameterInfo DescribeParameter(cl_kernel kernel, cl_uint index) const;

  const Pocl& pocl_;
  const cl_icd_dispatch& cl_;
  std::string hide_own_macros_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_COMPILER_H_
