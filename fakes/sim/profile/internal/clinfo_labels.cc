#include "fakes/sim/profile/internal/clinfo_labels.h"

#include <algorithm>
#include <utility>

#include "fakes/sim/profile/internal/clinfo.h"

namespace clrig::internal::profile {
namespace {

struct Label {
  std::string_view text;
  std::array<cl_uint, 3> parameters;
};

constexpr Label kLabels[] = {
    {"Platform Name", {CL_PLATFORM_NAME}},
    {"Platform Vendor", {CL_PLATFORM_VENDOR}},
    {"Platform Version", {CL_PLATFORM_VERSION}},
    {"Platform Host timer resolution", {CL_PLATFORM_HOST_TIMER_RESOLUTION}},
    {"Device Name", {CL_DEVICE_NAME}},
    {"Device Vendor", {CL_DEVICE_VENDOR}},
    {"Device Vendor ID", {CL_DEVICE_VENDOR_ID}},
    {"Device Version", {CL_DEVICE_VERSION}},
    {"Driver Version", {CL_DRIVER_VERSION}},
    {"Device Type", {CL_DEVICE_TYPE}},
    {"Device Profile", {CL_DEVICE_PROFILE}},
    {"Compiler Available", {CL_DEVICE_COMPILER_AVAILABLE}},
    {"Linker Available", {CL_DEVICE_LINKER_AVAILABLE}},
    {"Max compute units", {CL_DEVICE_MAX_COMPUTE_UNITS}},
    {"Max clock frequency", {CL_DEVICE_MAX_CLOCK_FREQUENCY}},
    {"Max number of sub-devices", {CL_DEVICE_PARTITION_MAX_SUB_DEVICES}},
    {"Supported partition types", {CL_DEVICE_PARTITION_PROPERTIES}},
    {"Supported affinity domains", {CL_DEVICE_PARTITION_AFFINITY_DOMAIN}},
    {"Max work item dimensions", {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS}},
    {"Max work item sizes", {CL_DEVICE_MAX_WORK_ITEM_SIZES}},
    {"Max work group size", {CL_DEVICE_MAX_WORK_GROUP_SIZE}},
    {"Warp size (NV)", {kWarpSize}},
    {"Wavefront width (AMD)", {kWarpSize}},
    {"Preferred work group size multiple", {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE}},
    {"Preferred work group size multiple (device)", {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE}},
    {"Preferred work group size multiple (kernel)", {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE}},
    {"Max sub-groups per work group", {CL_DEVICE_MAX_NUM_SUB_GROUPS}},
    {"char", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR}},
    {"short", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT}},
    {"int", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT}},
    {"long", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG}},
    {"half", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF}},
    {"float", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT}},
    {"double", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE}},
    {"Half-precision Floating-point support", {CL_DEVICE_HALF_FP_CONFIG}},
    {"Single-precision Floating-point support", {CL_DEVICE_SINGLE_FP_CONFIG}},
    {"Double-precision Floating-point support", {CL_DEVICE_DOUBLE_FP_CONFIG}},
    {"Address bits", {CL_DEVICE_ADDRESS_BITS}},
    {"Global memory size", {CL_DEVICE_GLOBAL_MEM_SIZE}},
    {"Error Correction support", {CL_DEVICE_ERROR_CORRECTION_SUPPORT}},
    {"Max memory allocation", {CL_DEVICE_MAX_MEM_ALLOC_SIZE}},
    {"Unified memory for Host and Device", {CL_DEVICE_HOST_UNIFIED_MEMORY}},
    {"Shared Virtual Memory (SVM) capabilities", {CL_DEVICE_SVM_CAPABILITIES}},
    {"Minimum alignment for any data type", {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE}},
    {"Alignment of base address", {CL_DEVICE_MEM_BASE_ADDR_ALIGN}},
    {"SVM", {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT}},
    {"Global", {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT}},
    {"Local", {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT}},
    {"Atomic memory capabilities", {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES}},
    {"Atomic fence capabilities", {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES}},
    {"Max size for global variable", {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE}},
    {"Preferred total size of global vars", {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE}},
    {"Global Memory cache type", {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE}},
    {"Global Memory cache size", {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE}},
    {"Global Memory cache line", {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE}},
    {"Global Memory cache line size", {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE}},
    {"Image support", {CL_DEVICE_IMAGE_SUPPORT}},
    {"Max number of samplers per kernel", {CL_DEVICE_MAX_SAMPLERS}},
    {"Max size for 1D images from buffer", {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE}},
    {"Max 1D or 2D image array size", {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}},
    {"Base address alignment for 2D image buffers", {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT}},
    {"Pitch alignment for 2D image buffers", {CL_DEVICE_IMAGE_PITCH_ALIGNMENT}},
    {"Max 2D image size", {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT}},
    {"Max 3D image size",
     {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH}},
    {"Max number of read image args", {CL_DEVICE_MAX_READ_IMAGE_ARGS}},
    {"Max number of write image args", {CL_DEVICE_MAX_WRITE_IMAGE_ARGS}},
    {"Max number of read/write image args", {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS}},
    {"Pipe support", {CL_DEVICE_PIPE_SUPPORT}},
    {"Max number of pipe args", {CL_DEVICE_MAX_PIPE_ARGS}},
    {"Max active pipe reservations", {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS}},
    {"Max pipe packet size", {CL_DEVICE_PIPE_MAX_PACKET_SIZE}},
    {"Local memory type", {CL_DEVICE_LOCAL_MEM_TYPE}},
    {"Local memory size", {CL_DEVICE_LOCAL_MEM_SIZE}},
    {"Max number of constant args", {CL_DEVICE_MAX_CONSTANT_ARGS}},
    {"Max constant buffer size", {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE}},
    {"Generic address space support", {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT}},
    {"Max size of kernel argument", {CL_DEVICE_MAX_PARAMETER_SIZE}},
    {"Queue properties", {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES}},
    {"Queue properties (on host)", {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES}},
    {"Device enqueue capabilities", {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES}},
    {"Queue properties (on device)", {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES}},
    {"Preferred size", {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE}},
    {"Max size", {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE}},
    {"Max queues on device", {CL_DEVICE_MAX_ON_DEVICE_QUEUES}},
    {"Max events on device", {CL_DEVICE_MAX_ON_DEVICE_EVENTS}},
    {"Prefer user sync for interop", {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC}},
    {"Profiling timer resolution", {CL_DEVICE_PROFILING_TIMER_RESOLUTION}},
    {"Execution capabilities", {CL_DEVICE_EXECUTION_CAPABILITIES}},
    {"Non-uniform work-groups", {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT}},
    {"Work-group collective functions", {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT}},
    {"Sub-group independent forward progress", {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS}},
    {"IL version", {CL_DEVICE_IL_VERSION}},
    {"printf() buffer size", {CL_DEVICE_PRINTF_BUFFER_SIZE}},
    {"Built-in kernels", {CL_DEVICE_BUILT_IN_KERNELS}},
    {"Device Extensions", {CL_DEVICE_EXTENSIONS}},

    // Where AMD's program, the `clinfo` of ROCm and of its Windows drivers, differs.
    {"Vendor ID", {CL_DEVICE_VENDOR_ID}},
    {"Max work items dimensions", {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS}},
    {"Max work items[0]", {CL_DEVICE_MAX_WORK_ITEM_SIZES}},
    {"Max work items[1]", {CL_DEVICE_MAX_WORK_ITEM_SIZES}},
    {"Max work items[2]", {CL_DEVICE_MAX_WORK_ITEM_SIZES}},
    {"Preferred vector width char", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR}},
    {"Preferred vector width short", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT}},
    {"Preferred vector width int", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT}},
    {"Preferred vector width long", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG}},
    {"Preferred vector width float", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT}},
    {"Preferred vector width double", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE}},
    {"Native vector width char", {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR}},
    {"Native vector width short", {CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT}},
    {"Native vector width int", {CL_DEVICE_NATIVE_VECTOR_WIDTH_INT}},
    {"Native vector width long", {CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG}},
    {"Native vector width float", {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT}},
    {"Native vector width double", {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE}},
    {"Max number of images read arguments", {CL_DEVICE_MAX_READ_IMAGE_ARGS}},
    {"Max number of images write arguments", {CL_DEVICE_MAX_WRITE_IMAGE_ARGS}},
    {"Max read/write image args", {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS}},
    {"Max image 2D width", {CL_DEVICE_IMAGE2D_MAX_WIDTH}},
    {"Max image 2D height", {CL_DEVICE_IMAGE2D_MAX_HEIGHT}},
    {"Max image 3D width", {CL_DEVICE_IMAGE3D_MAX_WIDTH}},
    {"Max image 3D height", {CL_DEVICE_IMAGE3D_MAX_HEIGHT}},
    {"Max image 3D depth", {CL_DEVICE_IMAGE3D_MAX_DEPTH}},
    {"Max samplers within kernel", {CL_DEVICE_MAX_SAMPLERS}},
    {"Alignment (bits) of base address", {CL_DEVICE_MEM_BASE_ADDR_ALIGN}},
    {"Minimum alignment (bytes) for any datatype", {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE}},
    {"Single precision floating point capability", {CL_DEVICE_SINGLE_FP_CONFIG}},
    {"Cache type", {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE}},
    {"Cache line size", {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE}},
    {"Cache size", {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE}},
    {"Constant buffer size", {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE}},
    {"Max pipe arguments", {CL_DEVICE_MAX_PIPE_ARGS}},
    {"Max global variable size", {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE}},
    {"Max on device queues", {CL_DEVICE_MAX_ON_DEVICE_QUEUES}},
    {"SVM capabilities", {CL_DEVICE_SVM_CAPABILITIES}},
    {"Preferred platform atomic alignment", {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT}},
    {"Preferred global atomic alignment", {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT}},
    {"Preferred local atomic alignment", {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT}},
    {"Kernel Preferred work group size multiple", {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE}},
    {"Error correction support", {CL_DEVICE_ERROR_CORRECTION_SUPPORT}},
    {"Compiler available", {CL_DEVICE_COMPILER_AVAILABLE}},
    {"Queue on Host properties", {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES}},
    {"Name", {CL_DEVICE_NAME}},
    {"Vendor", {CL_DEVICE_VENDOR}},
    {"Driver version", {CL_DRIVER_VERSION}},
    {"Profile", {CL_DEVICE_PROFILE}},
    {"Version", {CL_DEVICE_VERSION}},
    {"Extensions", {CL_DEVICE_EXTENSIONS}},
};

constexpr std::pair<std::string_view, std::string_view> kAmdFlags[] = {
    {"Denorms", "Denormals"},
    {"Quiet NaNs", "Infinity and NANs"},
    {"Round to nearest even", "Round to nearest"},
    {"Round to +ve and infinity", "Round to infinity"},
    {"Coarse grain buffer", "Coarse-grained buffer sharing"},
    {"Fine grain buffer", "Fine-grained buffer sharing"},
    {"Fine grain system", "Fine-grained system sharing"},
    {"Execute OpenCL kernels", "Run OpenCL kernels"},
    {"Execute native function", "Run native kernels"},
    {"Out-of-Order", "Out-of-order execution"},
};

}  // namespace

std::array<cl_uint, 3> LabelledParameters(std::string_view label) {
  const Label* found = std::ranges::find(kLabels, label, &Label::text);
  return found == std::end(kLabels) ? std::array<cl_uint, 3>() : found->parameters;
}

std::string_view FlagLabel(std::string_view label) {
  for (const auto& [amd, usual] : kAmdFlags) {
    if (label == amd) return usual;
  }
  return label;
}

}  // namespace clrig::internal::profile
