#include "clrig/runtime/kernel.h"

#include <utility>

namespace clrig {

Kernel::Kernel(const Program& program, std::string name) : name_(std::move(name)) {
  cl_int code = CL_SUCCESS;
  Api& api = program.api();
  Handle::operator=(
      {api, api.clCreateKernel(program.get(), name_.c_str(), &code), Ownership::kAdopt});
  internal::Check(code, "clCreateKernel", [&] {
    std::string subject = "kernel " + internal::Quoted(name_);
    if (code == CL_INVALID_PROGRAM_EXECUTABLE) subject += "; build the program first";
    if (code == CL_INVALID_KERNEL_NAME) {
      internal::Quietly([&] {
        const std::string names = program.Info<CL_PROGRAM_KERNEL_NAMES>();
        subject += "; the program has " + (names.empty() ? "none" : internal::Quoted(names));
      });
    }
    return subject;
  });
}

std::vector<Kernel> Kernel::All(const Program& program) {
  Api& api = program.api();
  const auto create = [&](cl_uint count, cl_kernel* out, cl_uint* count_ret) {
    internal::Check(api.clCreateKernelsInProgram(program.get(), count, out, count_ret),
                    "clCreateKernelsInProgram", "the program's kernels");
  };
  cl_uint count = 0;
  create(0, nullptr, &count);
  std::vector<cl_kernel> raw(count);
  std::vector<Kernel> kernels;
  kernels.reserve(count);
  if (count != 0) create(count, raw.data(), nullptr);
  // All are owned before the first query, which may throw.
  for (cl_kernel kernel : raw) kernels.emplace_back(api, kernel, Ownership::kAdopt);
  for (Kernel& kernel : kernels) kernel.name_ = kernel.Info<CL_KERNEL_FUNCTION_NAME>();
  return kernels;
}

void Kernel::SetIndirectSvm(std::span<void* const> pointers) {
  internal::Check(
      api().clSetKernelExecInfo(get(), CL_KERNEL_EXEC_INFO_SVM_PTRS, pointers.size_bytes(),
                                static_cast<const void*>(pointers.data())),
      "clSetKernelExecInfo",
      [&] { return internal::Count(pointers.size(), "SVM pointer") + " for " + Describe(); });
}

std::string Kernel::Describe() const {
  return name_.empty() ? "the kernel" : "kernel " + internal::Quoted(name_);
}

void Kernel::SetSvmArg(cl_uint index, const void* pointer) {
  if (pointer == nullptr) internal::ThrowEmpty("SVM buffer");
  internal::Check(api().clSetKernelArgSVMPointer(get(), index, pointer), "clSetKernelArgSVMPointer",
                  [&] { return "argument " + std::to_string(index) + " of " + Describe(); });
}

void Kernel::ThrowBadArg(cl_int code, cl_uint index, size_t size) const {
  throw Error("clSetKernelArg", code,
              "argument " + std::to_string(index) + " of " + Describe() + ", " +
                  internal::Count(size, "byte"));
}

}  // namespace clrig
