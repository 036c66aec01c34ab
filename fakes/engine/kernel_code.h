// A kernel as an engine has made it, and the arguments that it is given.

#ifndef CLRIG_FAKES_ENGINE_KERNEL_CODE_H_
#define CLRIG_FAKES_ENGINE_KERNEL_CODE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "clrig/fakes/engine/common/program_variable.h"
#include "clrig/fakes/model/image_layout.h"
#include "clrig/fakes/model/kernel_signature.h"
#include "clrig/runtime/nd_range.h"

namespace clrig::internal::engine {

class Storage;

struct Argument {
  std::span<std::byte> bytes{};  // a value's, or those from a pointer on
  size_t local_bytes = 0;        // the engine makes that memory
  ImageLayout image{};
  SamplerState sampler{};
  cl_mem_object_type image_type = 0;

  // The memory object or the whole SVM allocation behind it, if there is one.
  std::span<std::byte> memory{};
  Storage* storage = nullptr;  // that holds it
  bool read_only = false;      // by its flags
  bool write_only = false;
};

// An engine may derive from it, to keep what it needs for running the kernel.
struct KernelCode {
  // Nothing says what a kernel does with the SVM that it reaches through pointers.
  bool MayWrite(size_t argument) const {
    return argument >= parameters.size() || parameters[argument].may_write;
  }

  // Null unless the argument stands for one.
  const ProgramVariable* VariableAt(size_t argument) const {
    const size_t number = argument - parameters.size();
    return number < variables.size() ? &variables[number] : nullptr;
  }

  std::string name{};
  std::vector<KernelParameter> parameters{};
  KernelOptions options{};

  // From OpenCL C, so it runs work-group by work-group, and its range must have a local size.
  bool is_compiled = false;
  std::string attributes{};
  bool is_free_running = false;
  std::vector<uint64_t> constant_sizes{};  // as in KernelInfo
  std::span<const ProgramVariable> variables{};

  // Unless it is compiled. Runs one launch to its end, and throws if the kernel fails.
  std::function<void(const NDRange&, std::span<const Argument>)> body{};
};

// `argument 1 ("out")`, and the same with `of kernel "blur"`.
std::string NameArgument(const KernelCode& code, size_t index);
std::string DescribeArgument(const KernelCode& code, size_t index);

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_KERNEL_CODE_H_
