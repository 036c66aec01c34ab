#include "fakes/check/calls/device_facts.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "clrig/fakes/check/checker_control.h"
#include "clrig/fakes/device/find_below.h"
#include "fakes/check/rules/alignment.h"

namespace clrig::internal::check {
namespace {

// The answer of a clGet*Info call, or `otherwise` if it fails.
template <class T, class... Parameters, class... Subject>
T Ask(T otherwise, Api& table, cl_int (Api::*query)(Parameters...), Subject... subject) {
  T answer{};
  return (table.*query)(subject..., sizeof(T), &answer, nullptr) == CL_SUCCESS ? answer : otherwise;
}

template <class... Parameters, class... Subject>
std::string AskText(Api& table, cl_int (Api::*query)(Parameters...), Subject... subject) {
  size_t size = 0;
  if ((table.*query)(subject..., 0, nullptr, &size) != CL_SUCCESS) return "";
  std::string text(size, '\0');
  if ((table.*query)(subject..., size, text.data(), nullptr) != CL_SUCCESS) return "";
  return text.substr(0, text.find('\0'));
}

cl_kernel_arg_access_qualifier AccessOf(const KernelParameter& parameter) {
  if (parameter.kind != KernelParameter::Kind::kImage) return 0;
  if (parameter.is_read_write_image) return CL_KERNEL_ARG_ACCESS_READ_WRITE;
  return parameter.may_write ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY : CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

}  // namespace

DeviceFacts::DeviceFacts(Api& table)
    : table_(table),
      device_(FindBelow<CheckerControl>(table) == nullptr ? FindBelow<DeviceControl>(table)
                                                          : nullptr) {}

void DeviceFacts::Describe(cl_kernel raw, Kernel& kernel) const {
  if (!simulated()) {
    kernel.name = AskText(table_, &Api::clGetKernelInfo, raw, CL_KERNEL_FUNCTION_NAME);
    const auto count = Ask<cl_uint>(0, table_, &Api::clGetKernelInfo, raw, CL_KERNEL_NUM_ARGS);
    for (cl_uint i = 0; i < count; ++i) kernel.parameters.push_back(ParameterOf(raw, i));
    return;
  }
  const KernelDescription code = device_->Describe(raw);
  kernel.name = code.name;
  kernel.is_observed = code.is_observed;
  kernel.may_be_atomic = code.may_be_atomic;
  kernel.has_variables = code.has_variables;
  for (size_t i = 0; i < code.parameters.size(); ++i) {
    const KernelParameter& parameter = code.parameters[i];
    // An engine that sees the accesses names a conflict of restrict pointers itself.
    const bool is_restrict =
        !code.is_observed && (parameter.qualifiers.value_or(0) & CL_KERNEL_ARG_TYPE_RESTRICT) != 0;
    kernel.parameters.push_back(
        {parameter.kind == KernelParameter::Kind::kValue ? Parameter::Kind::kValue
                                                         : Parameter::Kind::kObject,
         parameter.may_write, i < code.argument_names.size() ? code.argument_names[i] : "",
         AccessOf(parameter), parameter.is_constant || is_restrict,
         std::max(parameter.alignment, AlignmentOfPointee(parameter.type_name)),
         parameter.is_stream});
    kernel.has_streams |= parameter.is_stream;
  }
}

Parameter DeviceFacts::ParameterOf(cl_kernel kernel, cl_uint index) const {
  constexpr auto kQuery = &Api::clGetKernelArgInfo;
  const auto space = Ask<cl_kernel_arg_address_qualifier>(0, table_, kQuery, kernel, index,
                                                          CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  if (space == 0) return {};
  const auto access = Ask<cl_kernel_arg_access_qualifier>(0, table_, kQuery, kernel, index,
                                                          CL_KERNEL_ARG_ACCESS_QUALIFIER);
  const auto type = Ask<cl_kernel_arg_type_qualifier>(0, table_, kQuery, kernel, index,
                                                      CL_KERNEL_ARG_TYPE_QUALIFIER);
  const bool is_const = space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                        access == CL_KERNEL_ARG_ACCESS_READ_ONLY ||
                        (type & CL_KERNEL_ARG_TYPE_CONST) != 0;
  // A sampler is private too, and so is an image for some drivers.
  return {
      space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Parameter::Kind::kUnknown : Parameter::Kind::kObject,
      !is_const,
      AskText(table_, kQuery, kernel, index, CL_KERNEL_ARG_NAME),
      access == CL_KERNEL_ARG_ACCESS_NONE ? 0 : access,
      space == CL_KERNEL_ARG_ADDRESS_CONSTANT || (type & CL_KERNEL_ARG_TYPE_RESTRICT) != 0,
      AlignmentOfPointee(AskText(table_, kQuery, kernel, index, CL_KERNEL_ARG_TYPE_NAME))};
}

void DeviceFacts::Describe(cl_mem raw, Memory& image) const {
  const auto ask = [&](cl_image_info what) {
    return Ask<size_t>(0, table_, &Api::clGetImageInfo, raw, what);
  };
  image.memory_type = Ask<cl_mem_object_type>(CL_MEM_OBJECT_IMAGE2D, table_,
                                              &Api::clGetMemObjectInfo, raw, CL_MEM_TYPE);
  const bool rows_are_slices = image.memory_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const size_t rows = ask(rows_are_slices ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT);
  const size_t slices =
      ask(image.memory_type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH);

  ImageLayout& layout = image.image;
  layout.pixel_size = ask(CL_IMAGE_ELEMENT_SIZE);
  layout.extent = {ask(CL_IMAGE_WIDTH), std::max<size_t>(rows, 1), std::max<size_t>(slices, 1)};
  const size_t row_bytes = layout.extent[0] * layout.pixel_size;
  layout.row_step =
      std::max(row_bytes, ask(rows_are_slices ? CL_IMAGE_SLICE_PITCH : CL_IMAGE_ROW_PITCH));
  layout.slice_step = std::max(layout.row_step * layout.extent[1], ask(CL_IMAGE_SLICE_PITCH));
  image.size = (layout.extent[2] - 1) * layout.slice_step +
               (layout.extent[1] - 1) * layout.row_step + row_bytes;
}

report::BuildError DeviceFacts::FirstErrorOf(cl_program raw) const {
  std::vector<cl_device_id> devices(
      Ask<cl_uint>(0, table_, &Api::clGetProgramInfo, raw, CL_PROGRAM_NUM_DEVICES));
  if (table_.clGetProgramInfo(raw, CL_PROGRAM_DEVICES, std::span(devices).size_bytes(),
                              static_cast<void*>(devices.data()), nullptr) != CL_SUCCESS)
    return {};
  std::string logs;
  for (cl_device_id device : devices)
    logs += AskText(table_, &Api::clGetProgramBuildInfo, raw, device, CL_PROGRAM_BUILD_LOG) + '\n';
  report::BuildError error = report::FirstErrorIn(logs);
  // A driver names a temporary file of its own, which would keep repeats from being folded.
  if (!simulated()) error.sites.clear();
  return error;
}

LaunchLimits DeviceFacts::LimitsOf(cl_kernel kernel, cl_device_id device, size_t group_size) const {
  constexpr auto kQuery = &Api::clGetKernelWorkGroupInfo;
  return {
      group_size, Ask<size_t>(SIZE_MAX, table_, kQuery, kernel, device, CL_KERNEL_WORK_GROUP_SIZE),
      Ask<cl_ulong>(0, table_, kQuery, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE),
      Ask<cl_ulong>(CL_ULONG_MAX, table_, &Api::clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE)};
}

bool DeviceFacts::RequiresAGroupSize(cl_kernel kernel, cl_device_id device) const {
  return Ask<std::array<size_t, 3>>({}, table_, &Api::clGetKernelWorkGroupInfo, kernel, device,
                                    CL_KERNEL_COMPILE_WORK_GROUP_SIZE)[0] != 0;
}

}  // namespace clrig::internal::check
