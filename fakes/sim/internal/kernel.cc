// Creating kernels and asking about them.

#include <algorithm>

#include "clrig/fakes/sim/internal/driver.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::sim {
namespace {

std::shared_ptr<Kernel> NewKernel(Driver& driver, const std::shared_ptr<Program>& program,
                                  const std::string& name) {
  std::shared_ptr<const KernelCode> code;
  try {
    code = program->AnyExecutable().Find(name);
  } catch (const EngineLimit& limit) {
    driver.journal.HitLimit(limit.message);
    Refuse(CL_INVALID_KERNEL_NAME, limit.message);
  }
  if (code == nullptr) Refuse(CL_INVALID_KERNEL_NAME, "the program has no kernel " + Quoted(name));
  for (const Program::Build& build : program->builds) {
    Require(!build.IsExecutable() || std::ranges::count(build.module->KernelNames(), name) > 0,
            CL_INVALID_KERNEL_DEFINITION, "the executable of one device lacks the kernel");
  }
  return std::make_shared<Kernel>(program, std::move(code));
}

std::string AttributesOf(const Kernel& kernel) {
  const auto& size = kernel.code->options.required_local;
  if (kernel.program->origin != Program::Origin::kSource) return "";
  if (kernel.code->is_compiled || size[0] == 0) return kernel.code->attributes;
  return "reqd_work_group_size(" + std::to_string(size[0]) + "," + std::to_string(size[1]) + "," +
         std::to_string(size[2]) + ")";
}

cl_kernel_arg_address_qualifier AddressOf(const Parameter& parameter) {
  switch (parameter.kind) {
    case Parameter::Kind::kGlobal:
      return parameter.is_constant ? CL_KERNEL_ARG_ADDRESS_CONSTANT : CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case Parameter::Kind::kImage:
      return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case Parameter::Kind::kLocal:
      return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
      return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

}  // namespace

cl_kernel Driver::clCreateKernel(cl_program raw, const char* name, cl_int* /*errcode_ret*/) {
  const auto program = objects.Get<Program>(raw);
  Require(name != nullptr, CL_INVALID_VALUE, "the name is null");
  return objects.Publish(NewKernel(*this, program, name));
}

cl_int Driver::clCreateKernelsInProgram(cl_program raw, cl_uint capacity, cl_kernel* out,
                                        cl_uint* count) {
  const auto program = objects.Get<Program>(raw);
  std::vector<std::string> names = program->AnyExecutable().KernelNames();
  for (const Program::Build& build : program->builds) {
    if (!build.IsExecutable()) continue;
    const std::vector<std::string> own = build.module->KernelNames();
    std::erase_if(names,
                  [&](const std::string& name) { return std::ranges::count(own, name) == 0; });
  }
  if (out != nullptr) {
    Require(capacity >= names.size(), CL_INVALID_VALUE,
            "the list has too little room for the kernels");
    for (const std::string& name : names) *out++ = objects.Publish(NewKernel(*this, program, name));
  }
  SetIfAsked(count, static_cast<cl_uint>(names.size()));
  return CL_SUCCESS;
}

cl_kernel Driver::clCloneKernel(cl_kernel raw, cl_int* /*errcode_ret*/) {
  const auto source = objects.Get<Kernel>(raw);
  const auto clone = std::make_shared<Kernel>(source->program, source->code);
  clone->arguments = source->arguments;
  clone->indirect_svm = source->indirect_svm;
  return objects.Publish(clone);
}

cl_int Driver::clRetainKernel(cl_kernel kernel) { return objects.Retain<Kernel>(kernel); }

cl_int Driver::clReleaseKernel(cl_kernel kernel) { return objects.Release<Kernel>(kernel); }

cl_int Driver::clGetKernelInfo(cl_kernel raw, cl_kernel_info parameter, size_t size, void* value,
                               size_t* size_ret) {
  const auto kernel = objects.Get<Kernel>(raw);
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_KERNEL_FUNCTION_NAME:
      return reply.Text(kernel->code->name);
    case CL_KERNEL_NUM_ARGS:
      return reply.Value<cl_uint>(static_cast<cl_uint>(kernel->arguments.size()));
    case CL_KERNEL_REFERENCE_COUNT:
      return reply.Value<cl_uint>(kernel->references());
    case CL_KERNEL_CONTEXT:
      return reply.Value<cl_context>(kernel->program->context->Lend());
    case CL_KERNEL_PROGRAM:
      return reply.Value<cl_program>(kernel->program->Lend());
    case CL_KERNEL_ATTRIBUTES:
      return reply.Text(AttributesOf(*kernel));
    default:
      RefuseQuery(parameter);
  }
}

cl_int Driver::clGetKernelArgInfo(cl_kernel raw, cl_uint index, cl_kernel_arg_info parameter,
                                  size_t size, void* value, size_t* size_ret) {
  const auto kernel = objects.Get<Kernel>(raw);
  const Parameter& declared = kernel->ParameterAt(index);
  if (parameter < CL_KERNEL_ARG_ADDRESS_QUALIFIER || parameter > CL_KERNEL_ARG_NAME)
    RefuseQuery(parameter);
  Require(std::ranges::any_of(kernel->program->builds, &Program::Build::has_argument_info),
          CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
          "the program was not built from source with -cl-kernel-arg-info");
  const Reply reply{size, value, size_ret};
  const bool is_pointer =
      declared.kind == Parameter::Kind::kGlobal || declared.kind == Parameter::Kind::kLocal;
  const std::vector<std::string>& names = kernel->code->options.argument_names;
  switch (parameter) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return reply.Value<cl_kernel_arg_address_qualifier>(AddressOf(declared));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      if (declared.kind != Parameter::Kind::kImage)
        return reply.Value<cl_kernel_arg_access_qualifier>(CL_KERNEL_ARG_ACCESS_NONE);
      if (declared.is_read_write_image)
        return reply.Value<cl_kernel_arg_access_qualifier>(CL_KERNEL_ARG_ACCESS_READ_WRITE);
      return reply.Value<cl_kernel_arg_access_qualifier>(
          declared.may_write ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY : CL_KERNEL_ARG_ACCESS_READ_ONLY);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return reply.Value<cl_kernel_arg_type_qualifier>(declared.qualifiers.value_or(
          is_pointer && !declared.may_write ? CL_KERNEL_ARG_TYPE_CONST : CL_KERNEL_ARG_TYPE_NONE));
    case CL_KERNEL_ARG_TYPE_NAME:
      Require(!declared.type_name.empty(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
              "clrig cannot name this type of a C++ body");
      return reply.Text(declared.type_name);
    default:
      Require(!names.empty(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
              "clrig knows a C++ body's names only from KernelOptions::argument_names");
      return reply.Text(names[index]);
  }
}

cl_int Driver::clGetKernelWorkGroupInfo(cl_kernel raw, cl_device_id device,
                                        cl_kernel_work_group_info parameter, size_t size,
                                        void* value, size_t* size_ret) {
  const auto kernel = objects.Get<Kernel>(raw);
  const Profile& profile = kernel->DeviceOf(objects, device)->profile;
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return reply.Value<size_t>(profile.Get<CL_DEVICE_MAX_WORK_GROUP_SIZE>());
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return reply.Value<Size3>(kernel->code->options.required_local);
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return reply.Value<cl_ulong>(kernel->LocalBytes());
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return reply.Value<size_t>(profile.Get<CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>());
    case CL_KERNEL_PRIVATE_MEM_SIZE:
      return reply.Value<cl_ulong>(0);
    default:
      RefuseQuery(parameter);
  }
}

}  // namespace clrig::internal::sim
