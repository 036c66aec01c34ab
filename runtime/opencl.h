// Khronos' C headers, as the rest of clrig needs them.

#ifndef CLRIG_RUNTIME_OPENCL_H_
#define CLRIG_RUNTIME_OPENCL_H_

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#if CL_TARGET_OPENCL_VERSION < 120
#error "clrig's headers need CL_TARGET_OPENCL_VERSION 120 or later"
#endif

// A test may include the header of a host that targets an older version. The table is the same for
// every version, so it needs the types that Khronos' headers then leave out.
#ifndef CL_VERSION_2_0
using cl_kernel_exec_info = cl_uint;
using cl_pipe_info = cl_uint;
using cl_pipe_properties = intptr_t;
using cl_queue_properties = cl_properties;
using cl_sampler_properties = cl_properties;
using cl_svm_mem_flags = cl_bitfield;
#endif
#ifndef CL_VERSION_2_1
using cl_kernel_sub_group_info = cl_uint;
#endif
#ifndef CL_VERSION_3_0
using cl_mem_properties = cl_properties;
#endif

// Names for the function pointers in OpenCL's signatures.
namespace clrig::raw {

using ContextCallback = void(CL_CALLBACK*)(const char* errinfo, const void* private_info, size_t cb,
                                           void* user_data);
using ContextDestructorCallback = void(CL_CALLBACK*)(cl_context context, void* user_data);
using EventCallback = void(CL_CALLBACK*)(cl_event event, cl_int status, void* user_data);
using MemoryDestructorCallback = void(CL_CALLBACK*)(cl_mem memobj, void* user_data);
using NativeKernel = void(CL_CALLBACK*)(void* args);
using ProgramCallback = void(CL_CALLBACK*)(cl_program program, void* user_data);
using SvmFreeCallback = void(CL_CALLBACK*)(cl_command_queue queue, cl_uint num_svm_pointers,
                                           void** svm_pointers, void* user_data);

}  // namespace clrig::raw

#endif  // CLRIG_RUNTIME_OPENCL_H_
