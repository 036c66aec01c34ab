#include "clrig/tools/golden/run/programs.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/coverage/source_files.h"
#include "clrig/fakes/pocl/renames.h"
#include "clrig/tools/golden/run/run.h"

namespace clrig::internal::golden {
namespace {

using Kind = Parameter::Kind;

constexpr const char* kWithSignatures = "-cl-kernel-arg-info";

// Makes the build log name the user's file, not the driver's temporary one.
std::string WithFileName(const ProgramFile& source) {
  std::string name = source.path;
  std::ranges::replace_if(
      name, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; }, '_');
  return fmt::format("#line 1 \"{}\"\n{}", name, source.contents);
}

Kind KindOf(const Kernel& kernel, cl_uint index, const std::string& type_name) {
  if (type_name == "sampler_t") return Kind::kSampler;
  if (type_name.starts_with("image") && type_name.ends_with("_t") &&
      kernel.ArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index) != CL_KERNEL_ARG_ACCESS_NONE)
    return Kind::kImage;
  if (type_name == "queue_t" ||
      kernel.ArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index) != CL_KERNEL_ARG_ACCESS_NONE) {
    return Kind::kUnsupported;
  }
  const auto address = kernel.ArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
  if (address == CL_KERNEL_ARG_ADDRESS_PRIVATE) return Kind::kValue;
  return address == CL_KERNEL_ARG_ADDRESS_LOCAL ? Kind::kLocal : Kind::kBuffer;
}

Parameter ReadParameter(const Kernel& kernel, cl_uint index) {
  try {
    Parameter parameter;
    parameter.name = internal::NameInSource(kernel.ArgInfo<CL_KERNEL_ARG_NAME>(index));
    parameter.type_name = kernel.ArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
    if (parameter.type_name.ends_with('*')) parameter.type_name.pop_back();
    parameter.kind = KindOf(kernel, index, parameter.type_name);
    parameter.type = FindElementType(parameter.type_name);
    parameter.is_const =
        parameter.kind == Kind::kImage
            ? kernel.ArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index) ==
                  CL_KERNEL_ARG_ACCESS_READ_ONLY
            : (kernel.ArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
    return parameter;
  } catch (const Error& error) {
    if (error.code() != CL_KERNEL_ARG_INFO_NOT_AVAILABLE) throw;
    return {};
  }
}

bool MayBeTypedef(const Parameter& parameter) {
  const std::string_view name = parameter.type_name;
  // A driver may report `struct point` without its space.
  const auto starts = [&](std::string_view word) { return name.starts_with(word); };
  return !parameter.type && parameter.kind <= Kind::kValue && !name.empty() && name != "void" &&
         name.find_first_of(" *[(") == std::string_view::npos && !starts("struct") &&
         !starts("union") && !starts("enum");
}

std::vector<ElementType> AllElementTypes() {
  std::vector<ElementType> types;
  for (const Scalar scalar : kScalars) {
    for (const size_t width : kWidths) types.push_back({scalar, width});
  }
  return types;
}

// A kernel that is never launched. Its required work-group size is 1 if `type_name` is none of
// `types`, and else 2 plus the index. Only compilers built on Clang can tell.
std::string ProbeKernel(const std::string& type_name, const std::vector<ElementType>& types) {
  std::string text = "\nkernel __attribute__((reqd_work_group_size(1\n";
  for (size_t i = 0; i < types.size(); ++i) {
    const char* needs = "";
    if (types[i].scalar == Scalar::kDouble) {
      needs = " && defined(cl_khr_fp64)";
    } else if (types[i].scalar == Scalar::kHalf && types[i].width > 1) {
      needs = " && defined(cl_khr_fp16)";
    } else if (SizeOf(types[i].scalar) == sizeof(cl_long)) {
      needs = " && (!defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64))";
    }
    text += fmt::format(
        "#if defined(__clang__){}\n+ {} * __builtin_types_compatible_p({}, {})\n#endif\n", needs,
        i + 1, type_name, types[i].name());
  }
  return text +
         fmt::format(", 1, 1))) void clrig_type_of_{}(global int* unused) {{}}\n", type_name);
}

}  // namespace

Program BuildSource(Workbench& bench, const ProgramFile& source) {
  return RunLine(source.line, [&] {
    return bench.Build(WithFileName(source), kWithSignatures + source.options, source.real_path,
                       source.is_offline);
  });
}

Program BuildSource(const Workbench& bench, const Context& context, const ProgramFile& source) {
  return RunLine(source.line, [&] {
    const coverage::SourceFile scope(source.real_path);
    Program program = bench.MakeProgram(context, WithFileName(source), source.is_offline);
    program.Build({.options = kWithSignatures + source.options});
    return program;
  });
}

Signature ReadSignature(const Kernel& kernel) {
  Signature signature(kernel.Info<CL_KERNEL_NUM_ARGS>());
  for (cl_uint i = 0; i < signature.size(); ++i) signature[i] = ReadParameter(kernel, i);
  return signature;
}

void ResolveTypedefs(Workbench& bench, const ProgramFile& source,
                     std::map<std::string, Signature>& signatures) {
  std::map<std::string, std::vector<Parameter*>> by_type_name;
  for (auto& [kernel, signature] : signatures) {
    for (Parameter& parameter : signature) {
      if (MayBeTypedef(parameter)) by_type_name[parameter.type_name].push_back(&parameter);
    }
  }
  if (by_type_name.empty()) return;

  const std::vector<ElementType> types = AllElementTypes();
  std::string text = WithFileName(source) + '\n' + coverage::kOwnCode;
  for (const auto& entry : by_type_name) text += ProbeKernel(entry.first, types);
  const Program probes =
      bench.Build(text, "-w" + source.options, source.real_path, source.is_offline);
  for (const auto& [type_name, parameters] : by_type_name) {
    const Kernel probe(probes, "clrig_type_of_" + type_name);
    const size_t index =
        probe.WorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(bench.device())[0] - 2;
    if (index >= types.size()) continue;
    for (Parameter* parameter : parameters) parameter->type = types[index];
  }
}

}  // namespace clrig::internal::golden
