// Creating kernels and asking about them.

#include <algorithm>
#include <cstring>
#include <vector>

#include "clrig/runtime/internal/check.h"
#include "fakes/sim/api/compute_units.h"
#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {
namespace {

// Null also where an executable lacks the kernel.
Kernel::Codes FindCodes(Journal& journal, const Program& program, const std::string& name) {
  Kernel::Codes codes;
  try {
    for (const Program::Build& build : program.builds)
      codes.push_back(build.IsExecutable() ? build.module->Find(name) : nullptr);
  } catch (const engine::EngineLimit& limit) {
    journal.HitLimit(limit.message);
    RefuseOnPurpose(CL_INVALID_KERNEL_NAME, limit.message);
  }
  return codes;
}

bool TakeTheSame(const KernelParameter& a, const KernelParameter& b) {
  return a.kind == b.kind && a.size == b.size && a.image_type == b.image_type;
}

// Whether every executable has the kernel, with one signature.
bool IsDefinedAlike(const Program& program, const Kernel::Codes& codes) {
  const engine::KernelCode* first = nullptr;
  for (size_t i = 0; i < codes.size(); ++i) {
    if (!program.builds[i].IsExecutable()) continue;
    if (codes[i] == nullptr) return false;
    if (first == nullptr) first = codes[i].get();
    if (!std::ranges::equal(first->parameters, codes[i]->parameters, TakeTheSame)) return false;
  }
  return true;
}

std::string AttributesOf(const Kernel& kernel) {
  const auto& size = kernel.code->options.required_local;
  if (kernel.program->origin != Program::Origin::kSource) return "";
  if (kernel.code->is_compiled || size[0] == 0) return kernel.code->attributes;
  return "reqd_work_group_size(" + std::to_string(size[0]) + "," + std::to_string(size[1]) + "," +
         std::to_string(size[2]) + ")";
}

cl_kernel_arg_address_qualifier AddressOf(const KernelParameter& parameter) {
  switch (parameter.kind) {
    case KernelParameter::Kind::kGlobal:
      return parameter.is_constant ? CL_KERNEL_ARG_ADDRESS_CONSTANT : CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case KernelParameter::Kind::kImage:
      return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case KernelParameter::Kind::kLocal:
      return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
      return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

}  // namespace

cl_kernel Driver::clCreateKernel(cl_program raw, const char* name, cl_int* /*errcode_ret*/) {
  const auto program = objects.Get<Program>(raw);
  Require(name != nullptr, CL_INVALID_VALUE, "the name is null");
  program->AnyExecutable();
  const KernelName parts = KernelName::Read(*program, name);
  Kernel::Codes codes = FindCodes(journal, *program, parts.kernel);
  if (std::ranges::all_of(codes, [](const auto& code) { return code == nullptr; }))
    Refuse(CL_INVALID_KERNEL_NAME, "the program has no kernel " + Quoted(parts.kernel));
  Require(IsDefinedAlike(*program, codes), CL_INVALID_KERNEL_DEFINITION,
          "the executable of one device lacks the kernel, or gives it other arguments");
  const auto kernel = std::make_shared<Kernel>(program, std::move(codes));
  KeepNamedUnits(*kernel, parts);
  return objects.Publish(kernel);
}

cl_int Driver::clCreateKernelsInProgram(cl_program raw, cl_uint capacity, cl_kernel* out,
                                        cl_uint* count) {
  const auto program = objects.Get<Program>(raw);
  std::vector<Kernel::Codes> found;
  for (const std::string& name : program->AnyExecutable().KernelNames()) {
    Kernel::Codes codes = FindCodes(journal, *program, name);
    if (IsDefinedAlike(*program, codes)) found.push_back(std::move(codes));
  }
  if (out != nullptr) {
    Require(capacity >= found.size(), CL_INVALID_VALUE,
            "the list has too little room for the kernels");
    for (Kernel::Codes& codes : found)
      *out++ = objects.Publish(std::make_shared<Kernel>(program, std::move(codes)));
  }
  SetIfAsked(count, static_cast<cl_uint>(found.size()));
  return CL_SUCCESS;
}

cl_kernel Driver::clCloneKernel(cl_kernel raw, cl_int* /*errcode_ret*/) {
  const auto source = objects.Get<Kernel>(raw);
  const auto clone = std::make_shared<Kernel>(source->program, source->codes);
  clone->units = source->units;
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
    case kKernelComputeUnitCount:
      if (!KnowsComputeUnits(*kernel->program)) RefuseQuery(parameter);
      return reply.Value<cl_uint>(CountUnits(*kernel));
    default:
      RefuseQuery(parameter);
  }
}

cl_int Driver::clGetKernelArgInfo(cl_kernel raw, cl_uint index, cl_kernel_arg_info parameter,
                                  size_t size, void* value, size_t* size_ret) {
  const auto kernel = objects.Get<Kernel>(raw);
  const KernelParameter& declared = kernel->ParameterAt(index);
  if (parameter < CL_KERNEL_ARG_ADDRESS_QUALIFIER || parameter > CL_KERNEL_ARG_NAME)
    RefuseQuery(parameter);
  Require(std::ranges::any_of(kernel->program->builds, &Program::Build::has_argument_info),
          CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
          "the program was not built from source with -cl-kernel-arg-info");
  const Reply reply{size, value, size_ret};
  const bool is_pointer = declared.kind == KernelParameter::Kind::kGlobal ||
                          declared.kind == KernelParameter::Kind::kLocal;
  const std::vector<std::string>& names = kernel->code->options.argument_names;
  switch (parameter) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return reply.Value<cl_kernel_arg_address_qualifier>(AddressOf(declared));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      if (declared.kind != KernelParameter::Kind::kImage)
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

cl_int Driver::clGetKernelWorkGroupInfo(cl_kernel raw, cl_device_id raw_device,
                                        cl_kernel_work_group_info parameter, size_t size,
                                        void* value, size_t* size_ret) {
  const auto kernel = objects.Get<Kernel>(raw);
  const auto device = kernel->DeviceOf(objects, raw_device);
  const Profile& profile = device->profile;
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return reply.Value<size_t>(profile.kernel_work_group_size());
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return reply.Value<Size3>(kernel->CodeFor(*device)->options.required_local);
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return reply.Value<cl_ulong>(kernel->LocalBytes(*device));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return reply.Value<size_t>(profile.Get<CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>());
    case CL_KERNEL_PRIVATE_MEM_SIZE:
      return reply.Value<cl_ulong>(0);
    default:
      RefuseQuery(parameter);
  }
}

cl_int Driver::clGetKernelSubGroupInfo(cl_kernel raw, cl_device_id raw_device,
                                       cl_kernel_sub_group_info parameter, size_t input_size,
                                       const void* input, size_t size, void* value,
                                       size_t* size_ret) {
  const Profile& profile = objects.Get<Kernel>(raw)->DeviceOf(objects, raw_device)->profile;
  const size_t width = profile.sub_group_size();
  Require(width != 0, CL_INVALID_OPERATION, "the device has no sub-groups");
  journal.NoteOfRun(ChoiceKind::kSubGroupsAsked);
  const auto product_of_input = [&](size_t most_count) {
    Require(input != nullptr, CL_INVALID_VALUE, "input_value is null");
    Require(input_size > 0 && input_size % sizeof(size_t) == 0 &&
                input_size <= most_count * sizeof(size_t),
            CL_INVALID_VALUE, "input_value_size does not fit the query");
    Size3 factors = {1, 1, 1};
    std::memcpy(factors.data(), input, input_size);
    return factors[0] * factors[1] * factors[2];
  };
  const auto count_in = [width](size_t items) { return (items + width - 1) / width; };
  const size_t most_items = profile.kernel_work_group_size();
  const Reply reply{size, value, size_ret};
  switch (parameter) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      return reply.Value<size_t>(std::min(width, product_of_input(3)));
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return reply.Value<size_t>(count_in(product_of_input(3)));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      const size_t count = product_of_input(1);
      const size_t longest = std::min(most_items, profile.Get<CL_DEVICE_MAX_WORK_ITEM_SIZES>()[0]);
      const bool fits = count > 0 && count <= longest / width;
      // The room for the answer tells the number of dimensions.
      std::vector<size_t> local(std::clamp<size_t>(size / sizeof(size_t), 1, 3), fits ? 1 : 0);
      if (fits) local[0] = count * width;
      return reply.Array(local);
    }
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
      return reply.Value<size_t>(count_in(most_items));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
      return reply.Value<size_t>(0);
    default:
      RefuseQuery(parameter);
  }
}

}  // namespace clrig::internal::sim
