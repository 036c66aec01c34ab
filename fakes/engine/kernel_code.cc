#include "clrig/fakes/engine/kernel_code.h"

#include "clrig/runtime/internal/check.h"

namespace clrig::internal::engine {

std::string NameArgument(const KernelCode& code, size_t index) {
  if (const ProgramVariable* const variable = code.VariableAt(index)) return variable->Describe();
  if (index >= code.parameters.size()) return "an SVM allocation given to clSetKernelExecInfo";
  std::string text = "argument " + std::to_string(index);
  if (index < code.options.argument_names.size())
    text += " (" + Quoted(code.options.argument_names[index]) + ")";
  return text;
}

std::string DescribeArgument(const KernelCode& code, size_t index) {
  return NameArgument(code, index) + " of kernel " + Quoted(code.name);
}

}  // namespace clrig::internal::engine
