#include "clrig/fakes/sim/profile/versions.h"

#include <algorithm>

#include "clrig/runtime/internal/text.h"

namespace clrig::internal {
namespace {

using Kind = Addition::Kind;

constexpr Addition Option(cl_version since, std::string_view option) {
  return {.since = since, .kind = Kind::kOption, .calls = {}, .name = option};
}

#define CLRIG_VALUE(since, call, argument, name) \
  (Addition{since, Kind::kValue, {Function::call}, #name, argument, name})
#define CLRIG_FLAG(since, calls, argument, name) \
  (Addition{since, Kind::kFlag, calls, #name, argument, name})
#define CLRIG_QUERY(since, object, name) \
  (Addition{since, Kind::kValue, {Function::clGet##object##Info}, #name, 1, name})
#define CLRIG_DEVICE_QUERY_OR(since, name, extension) \
  (Addition{since,                                    \
            Kind::kValue,                             \
            {Function::clGetDeviceInfo},              \
            #name,                                    \
            1,                                        \
            name,                                     \
            CL_INVALID_VALUE,                         \
            extension})

constexpr Addition::Calls kMaps = {Function::clEnqueueMapBuffer, Function::clEnqueueMapImage};
constexpr Addition::Calls kTakeMemoryFlags = {
    Function::clCreateBuffer, Function::clCreateImage2D, Function::clCreateImage3D,
    Function::clCreateSubBuffer, Function::clGetSupportedImageFormats};

// The call table has the calls. What only a call of the same version takes needs no row, and nor
// does what no profile has.
constexpr Addition kAdditions[] = {
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_HOST_UNIFIED_MEMORY),
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR),
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT),
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT),
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG),
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE),
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF),
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_OPENCL_C_VERSION),
    CLRIG_QUERY(kOpenCl11, Device, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF),
    CLRIG_QUERY(kOpenCl11, Context, CL_CONTEXT_NUM_DEVICES),
    CLRIG_QUERY(kOpenCl11, Event, CL_EVENT_CONTEXT),
    CLRIG_QUERY(kOpenCl11, MemObject, CL_MEM_ASSOCIATED_MEMOBJECT),
    CLRIG_QUERY(kOpenCl11, MemObject, CL_MEM_OFFSET),
    CLRIG_VALUE(kOpenCl11, clGetKernelWorkGroupInfo, 2,
                CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
    CLRIG_VALUE(kOpenCl11, clCreateSampler, 2, CL_ADDRESS_MIRRORED_REPEAT),

    CLRIG_DEVICE_QUERY_OR(kOpenCl12, CL_DEVICE_DOUBLE_FP_CONFIG, "cl_khr_fp64"),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_BUILT_IN_KERNELS),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_LINKER_AVAILABLE),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_PARENT_DEVICE),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_PARTITION_PROPERTIES),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_PARTITION_TYPE),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_PREFERRED_INTEROP_USER_SYNC),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_PRINTF_BUFFER_SIZE),
    CLRIG_QUERY(kOpenCl12, Device, CL_DEVICE_REFERENCE_COUNT),
    CLRIG_QUERY(kOpenCl12, Image, CL_IMAGE_ARRAY_SIZE),
    CLRIG_QUERY(kOpenCl12, Image, CL_IMAGE_BUFFER),
    CLRIG_QUERY(kOpenCl12, Image, CL_IMAGE_NUM_MIP_LEVELS),
    CLRIG_QUERY(kOpenCl12, Image, CL_IMAGE_NUM_SAMPLES),
    CLRIG_QUERY(kOpenCl12, Kernel, CL_KERNEL_ATTRIBUTES),
    CLRIG_QUERY(kOpenCl12, Program, CL_PROGRAM_KERNEL_NAMES),
    CLRIG_QUERY(kOpenCl12, Program, CL_PROGRAM_NUM_KERNELS),
    CLRIG_VALUE(kOpenCl12, clGetKernelWorkGroupInfo, 2, CL_KERNEL_GLOBAL_WORK_SIZE),
    CLRIG_VALUE(kOpenCl12, clGetProgramBuildInfo, 2, CL_PROGRAM_BINARY_TYPE),
    CLRIG_VALUE(kOpenCl12, clGetSupportedImageFormats, 2, CL_MEM_OBJECT_IMAGE1D),
    CLRIG_VALUE(kOpenCl12, clGetSupportedImageFormats, 2, CL_MEM_OBJECT_IMAGE1D_ARRAY),
    CLRIG_VALUE(kOpenCl12, clGetSupportedImageFormats, 2, CL_MEM_OBJECT_IMAGE1D_BUFFER),
    CLRIG_VALUE(kOpenCl12, clGetSupportedImageFormats, 2, CL_MEM_OBJECT_IMAGE2D_ARRAY),
    CLRIG_FLAG(kOpenCl12, kTakeMemoryFlags, 1, CL_MEM_HOST_NO_ACCESS),
    CLRIG_FLAG(kOpenCl12, kTakeMemoryFlags, 1, CL_MEM_HOST_READ_ONLY),
    CLRIG_FLAG(kOpenCl12, kTakeMemoryFlags, 1, CL_MEM_HOST_WRITE_ONLY),
    CLRIG_FLAG(kOpenCl12, kMaps, 3, CL_MAP_WRITE_INVALIDATE_REGION),
    {kOpenCl12,
     Kind::kValue,
     {Function::clCreateContextFromType, Function::clGetDeviceIDs},
     "CL_DEVICE_TYPE_CUSTOM",
     1,
     CL_DEVICE_TYPE_CUSTOM,
     CL_INVALID_DEVICE_TYPE},
    {kOpenCl12,
     Kind::kProperty,
     {Function::clCreateContext, Function::clCreateContextFromType},
     "CL_CONTEXT_INTEROP_USER_SYNC",
     0,
     CL_CONTEXT_INTEROP_USER_SYNC,
     CL_INVALID_PROPERTY},
    Option(kOpenCl12, "-cl-fp32-correctly-rounded-divide-sqrt"),
    Option(kOpenCl12, "-cl-kernel-arg-info"),

    CLRIG_DEVICE_QUERY_OR(kOpenCl20, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT,
                          "cl_khr_image2d_from_buffer"),
    CLRIG_DEVICE_QUERY_OR(kOpenCl20, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "cl_khr_image2d_from_buffer"),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_MAX_ON_DEVICE_EVENTS),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_MAX_ON_DEVICE_QUEUES),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_MAX_PIPE_ARGS),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_PIPE_MAX_PACKET_SIZE),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES),
    CLRIG_QUERY(kOpenCl20, Device, CL_DEVICE_SVM_CAPABILITIES),
    CLRIG_QUERY(kOpenCl20, CommandQueue, CL_QUEUE_SIZE),
    CLRIG_QUERY(kOpenCl20, EventProfiling, CL_PROFILING_COMMAND_COMPLETE),
    CLRIG_QUERY(kOpenCl20, MemObject, CL_MEM_USES_SVM_POINTER),
    CLRIG_VALUE(kOpenCl20, clGetProgramBuildInfo, 2, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
    CLRIG_FLAG(kOpenCl20, {Function::clGetSupportedImageFormats}, 1, CL_MEM_KERNEL_READ_AND_WRITE),
    // -g is new too, but older drivers that are built on Clang take it.
    Option(kOpenCl20, "-cl-uniform-work-group-size"),

    CLRIG_QUERY(kOpenCl21, Platform, CL_PLATFORM_HOST_TIMER_RESOLUTION),
    CLRIG_QUERY(kOpenCl21, Device, CL_DEVICE_IL_VERSION),
    CLRIG_QUERY(kOpenCl21, Device, CL_DEVICE_MAX_NUM_SUB_GROUPS),
    CLRIG_QUERY(kOpenCl21, Device, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS),
    CLRIG_QUERY(kOpenCl21, CommandQueue, CL_QUEUE_DEVICE_DEFAULT),
    CLRIG_QUERY(kOpenCl21, Program, CL_PROGRAM_IL),
    Option(kOpenCl21, "-cl-no-subgroup-ifp"),

    CLRIG_QUERY(kOpenCl22, Program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT),
    CLRIG_QUERY(kOpenCl22, Program, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT),

    CLRIG_QUERY(kOpenCl30, Platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION),
    CLRIG_QUERY(kOpenCl30, Platform, CL_PLATFORM_NUMERIC_VERSION),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_EXTENSIONS_WITH_VERSION),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_ILS_WITH_VERSION),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_NUMERIC_VERSION),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_OPENCL_C_ALL_VERSIONS),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_OPENCL_C_FEATURES),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_PIPE_SUPPORT),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
    CLRIG_QUERY(kOpenCl30, Device, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
    CLRIG_QUERY(kOpenCl30, CommandQueue, CL_QUEUE_PROPERTIES_ARRAY),
    CLRIG_QUERY(kOpenCl30, MemObject, CL_MEM_PROPERTIES),
    CLRIG_QUERY(kOpenCl30, Sampler, CL_SAMPLER_PROPERTIES),
};

#undef CLRIG_VALUE
#undef CLRIG_FLAG
#undef CLRIG_QUERY
#undef CLRIG_DEVICE_QUERY_OR

}  // namespace

std::string VersionName(cl_version version) {
  return std::to_string(CL_VERSION_MAJOR(version)) + "." +
         std::to_string(CL_VERSION_MINOR(version));
}

cl_version VersionIn(const std::string& text) {
  const std::pair<int, int> number = ParseVersion(text);
  for (const cl_version known :
       {kOpenCl10, kOpenCl11, kOpenCl12, kOpenCl20, kOpenCl21, kOpenCl22, kOpenCl30}) {
    if (number == std::pair<int, int>(CL_VERSION_MAJOR(known), CL_VERSION_MINOR(known)))
      return known;
  }
  return 0;
}

std::string Renumbered(const std::string& text, cl_version version) {
  constexpr std::string_view kPrefix = "OpenCL ";
  const std::string start = std::string(kPrefix) + VersionName(version);
  if (!text.starts_with(kPrefix)) return start + " clrig";
  return start + text.substr(std::min(text.find(' ', kPrefix.size()), text.size()));
}

std::string NeedsVersion(std::string_view what, cl_version needed, cl_version present) {
  return std::string(what) + " needs OpenCL " + VersionName(needed) + ", and the device has " +
         VersionName(present);
}

std::span<const Addition> Additions() { return kAdditions; }

const Addition* FindAddedQuery(cl_uint parameter) {
  const auto* const found = std::ranges::find_if(kAdditions, [&](const Addition& addition) {
    return addition.value == parameter && (addition.calls[0] == Function::clGetDeviceInfo ||
                                           addition.calls[0] == Function::clGetPlatformInfo);
  });
  return found == std::end(kAdditions) ? nullptr : found;
}

}  // namespace clrig::internal
