// An entry point does not compile until it has a row here. Its row, or kCommon, must give the
// direction and length of each pointer that it takes.

#include "clrig/fakes/model/call_table.h"

#include "fakes/model/internal/call_row.h"

namespace clrig::internal {
namespace call_rows {
namespace {

using enum CallRole;
using enum Length;

// These mean the same in every call that has them.
constexpr Use kCommon[] = {
    Out("errcode_ret"),
    In("event_wait_list", "num_events_in_wait_list"),
    Out("param_value", "param_value_size"),
    Out("param_value_size_ret"),
    In("device_list", "num_devices"),
    In("options", kTerminated),
    Value("user_data"),
    In("image_format"),
    In("image_desc"),
    In("origin", kThree),
    In("buffer_origin", kThree),
    In("host_origin", kThree),
    In("src_origin", kThree),
    In("dst_origin", kThree),
    In("region", kThree, &CallInfo::region),
    Value("size", &CallInfo::size),
    Value("blocking_read", &CallInfo::blocking),
    Value("blocking_write", &CallInfo::blocking),
    Value("blocking_map", &CallInfo::blocking),
    Value("blocking_copy", &CallInfo::blocking),
    Out("event"),
};

constexpr Use kProperties = In("properties", kTerminated);

// NOLINTBEGIN(readability-identifier-naming)

// Platforms, devices and contexts.
constexpr Row clGetPlatformIDs = {
    kList, 10, {Out("platforms", "num_entries"), Out("num_platforms")}};
constexpr Row clGetPlatformInfo = {kQuery, 10};
constexpr Row clGetDeviceIDs = {kList, 10, {Out("devices", "num_entries"), Out("num_devices")}};
constexpr Row clGetDeviceInfo = {kQuery, 10};
constexpr Row clCreateSubDevices = {
    kCreate,
    12,
    {kProperties, Out("out_devices", "num_devices"), Out("num_devices_ret")},
    kOptionalNames};
constexpr Row clCreateSubDevicesEXT = {
    kCreate,
    10,
    {kProperties, Out("out_devices", "num_entries"), Out("num_devices")},
    kOptionalNames};
constexpr Row clRetainDevice = {kRetain, 12, {}, kOptional};
constexpr Row clRetainDeviceEXT = {kRetain, 10, {}, kOptional};
constexpr Row clReleaseDevice = {kRelease, 12, {}, kOptional};
constexpr Row clReleaseDeviceEXT = {kRelease, 10, {}, kOptional};
constexpr Row clGetDeviceAndHostTimer = {
    kList, 21, {Out("device_timestamp"), Out("host_timestamp")}};
constexpr Row clGetHostTimer = {kList, 21, {Out("host_timestamp")}};
constexpr Row clGetExtensionFunctionAddress = {kLookUp, 10, {In("func_name", kTerminated)}};
constexpr Row clGetExtensionFunctionAddressForPlatform = {
    kLookUp, 12, {In("func_name", kTerminated)}};
constexpr Row clCreateContext = {kCreate, 10, {kProperties, In("devices", "num_devices")}};
constexpr Row clCreateContextFromType = {kCreate, 10, {kProperties}};
constexpr Row clRetainContext = {kRetain, 10};
constexpr Row clReleaseContext = {kRelease, 10};
constexpr Row clGetContextInfo = {kQuery, 10};
constexpr Row clGetGLContextInfoKHR = {kQuery, 10, {kProperties}};
constexpr Row clSetContextDestructorCallback = {kSetCallback, 30, {}, kOptional};

// Queues.
constexpr Row clCreateCommandQueue = {kCreate, 10, {}, kOptionalNames};
constexpr Row clCreateCommandQueueWithProperties = {kCreate, 20, {kProperties}, kOptionalNames};
constexpr Row clSetCommandQueueProperty = {kOther, 10, {Out("old_properties")}};
constexpr Row clSetDefaultDeviceCommandQueue = {kOther, 21, {}, kOptional};
constexpr Row clRetainCommandQueue = {kRetain, 10};
constexpr Row clReleaseCommandQueue = {kRelease, 10};
constexpr Row clGetCommandQueueInfo = {kQuery, 10};
constexpr Row clFlush = {kFlush, 10};
constexpr Row clFinish = {kFinish, 10};

// Memory and samplers.
constexpr Row clCreateBuffer = {kCreateBuffer, 10, {InOut("host_ptr", "size")}};
constexpr Row clCreateBufferWithProperties = {
    kCreateBuffer, 30, {kProperties, InOut("host_ptr", "size")}};
constexpr Row clCreateSubBuffer = {kCreate, 11, {In("buffer_create_info", kSelected)}};
constexpr Row clCreateImage = {kCreateImage, 12, {InOut("host_ptr", kRegion)}};
constexpr Row clCreateImageWithProperties = {
    kCreateImage, 30, {kProperties, InOut("host_ptr", kRegion)}};
constexpr Row clCreateImage2D = {kCreateImage, 10, {InOut("host_ptr", kRegion)}};
constexpr Row clCreateImage3D = {kCreateImage, 10, {InOut("host_ptr", kRegion)}};
constexpr Row clCreatePipe = {kCreate, 20, {kProperties}};
constexpr Row clRetainMemObject = {kRetain, 10};
constexpr Row clReleaseMemObject = {kRelease, 10};
constexpr Row clGetSupportedImageFormats = {
    kList, 10, {Out("image_formats", "num_entries"), Out("num_image_formats")}};
constexpr Row clGetMemObjectInfo = {kQuery, 10};
constexpr Row clGetImageInfo = {kQuery, 10};
constexpr Row clGetPipeInfo = {kQuery, 20};
constexpr Row clSetMemObjectDestructorCallback = {kSetCallback, 11};
constexpr Row clSVMAlloc = {kOther, 20, {}, kOptionalNames};
constexpr Row clSVMFree = {kOther, 20, {Value("svm_pointer")}};
constexpr Row clCreateSampler = {kCreate, 10};
constexpr Row clCreateSamplerWithProperties = {
    kCreate, 20, {In("sampler_properties", kTerminated)}};
constexpr Row clRetainSampler = {kRetain, 10};
constexpr Row clReleaseSampler = {kRelease, 10};
constexpr Row clGetSamplerInfo = {kQuery, 10};

// Programs. Each of `strings` and `binaries` has its own length in `lengths`.
constexpr Row clCreateProgramWithSource = {
    kCreate, 10, {In("strings", "count"), In("lengths", "count")}};
constexpr Row clCreateProgramWithBinary = {
    kCreate,
    10,
    {In("lengths", "num_devices"), In("binaries", "num_devices"),
     Out("binary_status", "num_devices")}};
constexpr Row clCreateProgramWithBuiltInKernels = {
    kCreate, 12, {In("kernel_names", kTerminated)}, kOptionalNames};
constexpr Row clCreateProgramWithIL = {kCreate, 21, {In("il", "length")}, kOptionalNames};
constexpr Row clRetainProgram = {kRetain, 10};
constexpr Row clReleaseProgram = {kRelease, 10};
constexpr Row clBuildProgram = {kBuild, 10};
constexpr Row clCompileProgram = {
    kBuild,
    12,
    {In("input_headers", "num_input_headers"), In("header_include_names", "num_input_headers")}};
constexpr Row clLinkProgram = {kBuild, 12, {In("input_programs", "num_input_programs")}};
constexpr Row clSetProgramReleaseCallback = {kSetCallback, 22, {}, kOptional};
constexpr Row clSetProgramSpecializationConstant = {
    kOther, 22, {In("spec_value", "spec_size")}, kOptional};
constexpr Row clUnloadCompiler = {kUnload, 10};
constexpr Row clUnloadPlatformCompiler = {kUnload, 12};
constexpr Row clGetProgramInfo = {kQuery, 10};
constexpr Row clGetProgramBuildInfo = {kQuery, 10};

// Kernels.
constexpr Row clCreateKernel = {kCreate, 10, {In("kernel_name", kTerminated)}};
constexpr Row clCreateKernelsInProgram = {
    kCreate, 10, {Out("kernels", "num_kernels"), Out("num_kernels_ret")}};
constexpr Row clCloneKernel = {kCreate, 21};
constexpr Row clRetainKernel = {kRetain, 10};
constexpr Row clReleaseKernel = {kRelease, 10};
constexpr Row clSetKernelArg = {kOther, 10, {In("arg_value", "arg_size")}};
constexpr Row clSetKernelArgSVMPointer = {kOther, 20, {Value("arg_value")}};
constexpr Row clSetKernelExecInfo = {
    kOther, 20, {In("param_value", "param_value_size")}, kOptional | kOptionalNames};
constexpr Row clGetKernelInfo = {kQuery, 10};
constexpr Row clGetKernelArgInfo = {kQuery, 12};
constexpr Row clGetKernelWorkGroupInfo = {kQuery, 10};
constexpr Row clGetKernelSubGroupInfo = {kQuery, 21, {In("input_value", "input_value_size")}};

// Events.
constexpr Row clCreateUserEvent = {kCreate, 11};
constexpr Row clSetUserEventStatus = {kOther, 11};
constexpr Row clSetEventCallback = {kSetCallback, 11};
constexpr Row clRetainEvent = {kRetain, 10};
constexpr Row clReleaseEvent = {kRelease, 10};
constexpr Row clGetEventInfo = {kQuery, 10};
constexpr Row clGetEventProfilingInfo = {kQuery, 10};
constexpr Row clWaitForEvents = {kWait, 10, {In("event_list", "num_events")}};

// Commands.
constexpr Row clEnqueueReadBuffer = {kMemory, 10, {Out("ptr", "size")}};
constexpr Row clEnqueueReadBufferRect = {kMemory, 11, {Out("ptr", kRegion)}};
constexpr Row clEnqueueWriteBuffer = {kMemory, 10, {In("ptr", "size")}};
constexpr Row clEnqueueWriteBufferRect = {kMemory, 11, {In("ptr", kRegion)}};
constexpr Row clEnqueueFillBuffer = {kMemory, 12, {In("pattern", "pattern_size")}};
constexpr Row clEnqueueCopyBuffer = {kMemory, 10};
constexpr Row clEnqueueCopyBufferRect = {kMemory, 11};
constexpr Row clEnqueueReadImage = {kMemory, 10, {Out("ptr", kRegion)}};
constexpr Row clEnqueueWriteImage = {kMemory, 10, {In("ptr", kRegion)}};
constexpr Row clEnqueueFillImage = {kMemory, 12, {In("fill_color", kSelected)}};
constexpr Row clEnqueueCopyImage = {kMemory, 10};
constexpr Row clEnqueueCopyImageToBuffer = {kMemory, 10};
constexpr Row clEnqueueCopyBufferToImage = {kMemory, 10};
constexpr Row clEnqueueMapBuffer = {kMemory, 10};
constexpr Row clEnqueueMapImage = {kMemory, 10, {Out("image_row_pitch"), Out("image_slice_pitch")}};
constexpr Row clEnqueueUnmapMemObject = {kMemory, 10, {Value("mapped_ptr")}};
constexpr Row clEnqueueMigrateMemObjects = {
    kMemory, 12, {In("mem_objects", "num_mem_objects")}, kOptional};
constexpr Row clEnqueueMigrateMemObjectEXT = {
    kMemory, 10, {In("mem_objects", "num_mem_objects")}, kOptional};
constexpr Row clEnqueueSVMFree = {kMemory, 20, {In("svm_pointers", "num_svm_pointers")}};
constexpr Row clEnqueueSVMMemcpy = {kMemory, 20, {Out("dst_ptr", "size"), In("src_ptr", "size")}};
constexpr Row clEnqueueSVMMemFill = {
    kMemory, 20, {Out("svm_ptr", "size"), In("pattern", "pattern_size")}};
constexpr Row clEnqueueSVMMap = {kMemory, 20, {Value("svm_ptr")}};
constexpr Row clEnqueueSVMUnmap = {kMemory, 20, {Value("svm_ptr")}};
constexpr Row clEnqueueSVMMigrateMem = {
    kMemory,
    21,
    {In("svm_pointers", "num_svm_pointers"), In("sizes", "num_svm_pointers")},
    kOptional};
constexpr Row clEnqueueNDRangeKernel = {kLaunch,
                                        10,
                                        {In("global_work_offset", "work_dim"),
                                         In("global_work_size", "work_dim", &CallInfo::global_size),
                                         In("local_work_size", "work_dim")}};
constexpr Row clEnqueueTask = {kLaunch, 10};
constexpr Row clEnqueueNativeKernel = {kLaunch,
                                       10,
                                       {In("args", "cb_args"), In("mem_list", "num_mem_objects"),
                                        In("args_mem_loc", "num_mem_objects")},
                                       kOptional};
constexpr Row clEnqueueMarker = {kMarker, 10};
constexpr Row clEnqueueMarkerWithWaitList = {kMarker, 12};
constexpr Row clEnqueueBarrier = {kBarrier, 10};
constexpr Row clEnqueueBarrierWithWaitList = {kBarrier, 12};
constexpr Row clEnqueueWaitForEvents = {kBarrier, 10, {In("event_list", "num_events")}};

// NOLINTEND(readability-identifier-naming)

}  // namespace
}  // namespace call_rows

#define CLRIG_JOIN(Result, name, parameters, arguments)                             \
  Join(std::add_pointer_t<Result parameters>(), #name, #arguments, call_rows::name, \
       call_rows::kCommon),
constinit const std::array<CallInfo, kFunctionCount + 1> kCallTable = {
    CLRIG_ENTRY_POINTS(CLRIG_JOIN) CallInfo{.name = "any"}};
#undef CLRIG_JOIN

}  // namespace clrig::internal
