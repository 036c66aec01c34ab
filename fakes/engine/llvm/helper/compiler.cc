#include "fakes/engine/llvm/helper/compiler.h"

#include <unistd.h>

#include <sstream>
#include <stdexcept>

#include "clrig/fakes/pocl/renames.h"

namespace clrig::internal::helper {
namespace {

// From POCL's "__attribute__((a(1, 2 ))) __attribute__ ((b (c)))" to the specification's
// "a(1,2) b(c)".
std::string PlainAttributes(std::string text) {
  constexpr std::string_view kOpening = "__attribute__((";
  std::erase(text, ' ');
  std::string plain;
  for (size_t at = text.find(kOpening); at != std::string::npos; at = text.find(kOpening, at)) {
    at += kOpening.size();
    plain.append(plain.empty() ? "" : " ").append(text, at, text.find(')', at) + 1 - at);
  }
  return plain;
}

}  // namespace

Compiler::Compiler(const Pocl& pocl) : pocl_(pocl), cl_(*pocl.cl) {
  std::string names = QueryText(cl_.clGetDeviceInfo, pocl.device, CL_DEVICE_EXTENSIONS) +
                      " cl_khr_int64 cl_khr_fp16 cles_khr_int64 __opencl_c_int64"
                      " cl_khr_depth_images __opencl_c_images"
                      " POCL_DEVICE_ADDRESS_BITS __IMAGE_SUPPORT__ __OPENCL_VERSION__";
  size_t size = 0;
  cl_.clGetDeviceInfo(pocl.device, CL_DEVICE_OPENCL_C_FEATURES, 0, nullptr, &size);
  std::vector<cl_name_version> features(size / sizeof(cl_name_version));
  cl_.clGetDeviceInfo(pocl.device, CL_DEVICE_OPENCL_C_FEATURES, size, features.data(), nullptr);
  for (const cl_name_version& feature : features) names.append(" ").append(feature.name);

  std::istringstream words(names);
  for (std::string name; words >> name;) hide_own_macros_.append("#undef ").append(name) += '\n';
}

Owned<cl_program> Compiler::Build(const Recipe& recipe, std::string& log) const {
  if (auto program = Import(recipe.native)) return program;
  if (recipe.units.size() != 1 || recipe.type == CL_PROGRAM_BINARY_TYPE_LIBRARY)
    return Link(recipe, log);
  return Compile(recipe.units.front(), recipe.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE, log);
}

Owned<cl_program> Compiler::FromSource(const std::string& text) const {
  const char* start = text.c_str();
  cl_int code = CL_SUCCESS;
  auto program = Own(cl_.clCreateProgramWithSource(pocl_.context, 1, &start, nullptr, &code));
  Check(code, "a source");
  return program;
}

Owned<cl_program> Compiler::Compile(const Unit& unit, bool link, std::string& log) const {
  if (link && !unit.headers.empty())
    return Link({.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE, .units = {unit}}, log);
  // A folder that has gone only matters if an #include needs it, and then the log says so.
  if (unit.directory.empty() || chdir(unit.directory.c_str()) != 0) std::ignore = chdir("/");

  auto program =
      FromSource(hide_own_macros_ + unit.prelude + "#line 1 \"<source>\"\n" + unit.text + "\n");
  std::vector<Owned<cl_program>> owners;
  std::vector<cl_program> headers;
  std::vector<const char*> names;
  for (const Header& header : unit.headers) {
    headers.push_back(owners.emplace_back(FromSource(header.text + "\n")).get());
    names.push_back(header.name.c_str());
  }
  // Without the macro, POCL 7 has image functions only in OpenCL C 3.0. The source never sees it.
  const std::string flags = unit.flags + " -cl-kernel-arg-info -D__opencl_c_images=1";
  const cl_int code =
      link ? cl_.clBuildProgram(program.get(), 0, nullptr, flags.c_str(), nullptr, nullptr)
           : cl_.clCompileProgram(program.get(), 0, nullptr, flags.c_str(),
                                  static_cast<cl_uint>(headers.size()), headers.data(),
                                  names.data(), nullptr, nullptr);
  log += LogOf(program.get());
  if (code == CL_SUCCESS) return program;
  if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_COMPILE_PROGRAM_FAILURE)
    Check(code, ("the options \"" + unit.flags + '"').c_str());
  return Own(nullptr);
}

Owned<cl_program> Compiler::Link(const Recipe& recipe, std::string& log) const {
  std::vector<Owned<cl_program>> owners;
  std::vector<cl_program> objects;
  for (const Unit& unit : recipe.units) {
    // Each has had its warnings reported when it was first compiled.
    std::string own_log;
    objects.push_back(owners.emplace_back(Compile(unit, /*link=*/false, own_log)).get());
    if (objects.back() != nullptr) continue;
    log += own_log;
    return Own(nullptr);
  }
  const char* const flags =
      recipe.type == CL_PROGRAM_BINARY_TYPE_LIBRARY ? "-create-library" : nullptr;
  // A failed link returns no program, so only its callback can read the log.
  struct Listener {
    const Compiler& compiler;
    std::string& log;
  } listener{*this, log};
  const auto listen = [](cl_program program, void* data) {
    const auto& to = *static_cast<Listener*>(data);
    if (program != nullptr) to.log += to.compiler.LogOf(program);
  };
  cl_int code = CL_SUCCESS;
  auto program =
      Own(cl_.clLinkProgram(pocl_.context, 0, nullptr, flags, static_cast<cl_uint>(objects.size()),
                            objects.data(), listen, &listener, &code));
  if (code != CL_SUCCESS) program.reset();
  return program;
}

Owned<cl_program> Compiler::Import(const std::string& binary) const {
  if (binary.empty()) return Own(nullptr);
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  auto program = Own(cl_.clCreateProgramWithBinary(pocl_.context, 1, &pocl_.device, &size, &bytes,
                                                   nullptr, nullptr));
  if (program &&
      cl_.clBuildProgram(program.get(), 0, nullptr, nullptr, nullptr, nullptr) != CL_SUCCESS)
    program.reset();
  return program;
}

std::string Compiler::Export(cl_program program) const {
  std::string binary(Query<size_t>(cl_.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char* place = binary.data();
  Check(cl_.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(place), &place, nullptr),
        "to give its binary");
  return binary;
}

std::string Compiler::LogOf(cl_program program) const {
  std::istringstream lines(
      QueryText(cl_.clGetProgramBuildInfo, program, pocl_.device, CL_PROGRAM_BUILD_LOG));
  // POCL's closing line names a device that the program has never heard of.
  const std::string closing =
      "Device " + QueryText(cl_.clGetDeviceInfo, pocl_.device, CL_DEVICE_NAME) + " failed to ";
  std::string log;
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty() && !line.starts_with(closing)) log.append(line) += '\n';
  }
  return log;
}

ParameterInfo Compiler::DescribeParameter(cl_kernel kernel, cl_uint index) const {
  const auto query = cl_.clGetKernelArgInfo;
  ParameterInfo parameter{
      .name = NameInSource(QueryText(query, kernel, index, CL_KERNEL_ARG_NAME)),
      .type_name = QueryText(query, kernel, index, CL_KERNEL_ARG_TYPE_NAME),
      .address = Query<cl_uint>(query, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
      .access = Query<cl_uint>(query, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER),
      .qualifiers = Query<cl_bitfield>(query, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER)};
  parameter.is_sampler = parameter.type_name == "sampler_t";
  return parameter;
}

std::vector<KernelInfo> Compiler::Describe(cl_program program) const {
  std::vector<KernelInfo> kernels;
  std::istringstream names(QueryText(cl_.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
  for (std::string name; std::getline(names, name, ';');) {
    cl_int code = CL_SUCCESS;
    const Owned<cl_kernel> owner(cl_.clCreateKernel(program, name.c_str(), &code),
                                 cl_.clReleaseKernel);
    Check(code, "a kernel");
    cl_kernel kernel = owner.get();
    KernelInfo& info = kernels.emplace_back();
    info.name = NameInSource(name);
    info.attributes = PlainAttributes(QueryText(cl_.clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES));
    info.required_local = Query<std::array<size_t, 3>>(
        cl_.clGetKernelWorkGroupInfo, kernel, pocl_.device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    info.local_bytes = Query<cl_ulong>(cl_.clGetKernelWorkGroupInfo, kernel, pocl_.device,
                                       CL_KERNEL_LOCAL_MEM_SIZE);
    const auto count = Query<cl_uint>(cl_.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    for (cl_uint i = 0; i < count; ++i) info.parameters.push_back(DescribeParameter(kernel, i));
  }
  return kernels;
}

}  // namespace clrig::internal::helper
