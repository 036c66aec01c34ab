// The optional features that the simulator lacks. Each call answers as the specification's
// appendix on OpenCL 3.0 backwards compatibility prescribes, and the devices' queries agree.

#include <algorithm>

#include "clrig/fakes/base/mutex.h"
#include "fakes/sim/api/driver.h"

namespace clrig::internal::sim {
namespace {

// From `since` until OpenCL 3.0 a device must have the feature, so there the lack is clrig's own.
[[noreturn]] void RefuseAbsent(Driver& driver, const char* function, cl_version since,
                               const char* cause) CLRIG_REQUIRES(driver.mutex) {
  const auto must_have = [since](const auto& device) {
    const cl_version version = device->profile.template Get<CL_DEVICE_NUMERIC_VERSION>();
    return version >= since && version < kOpenCl30;
  };
  if (std::ranges::none_of(driver.devices, must_have)) Refuse(CL_INVALID_OPERATION, cause);
  const std::string limit = "clrig does not serve " + std::string(function) + ", which OpenCL " +
                            VersionName(since) + " requires";
  driver.journal.HitLimit(limit);
  RefuseOnPurpose(CL_INVALID_OPERATION, limit);
}

}  // namespace

cl_mem Driver::clCreatePipe(cl_context context, cl_mem_flags /*flags*/, cl_uint /*packet_size*/,
                            cl_uint /*max_packets*/, const cl_pipe_properties* /*properties*/,
                            cl_int* /*errcode_ret*/) {
  objects.Get<Context>(context);
  RefuseAbsent(*this, __func__, kOpenCl20, "no device has pipes");
}

cl_int Driver::clGetPipeInfo(cl_mem pipe, cl_pipe_info /*parameter*/, size_t /*size*/,
                             void* /*value*/, size_t* /*size_ret*/) {
  objects.Get<Memory>(pipe);
  Refuse(CL_INVALID_MEM_OBJECT, "it is not a pipe");
}

cl_int Driver::clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                              cl_command_queue /*queue*/) {
  objects.Get<Context>(context)->DeviceOf(objects, device);
  RefuseAbsent(*this, __func__, kOpenCl21, "the device has no queues of its own");
}

cl_program Driver::clCreateProgramWithIL(cl_context context, const void* /*il*/, size_t /*length*/,
                                         cl_int* /*errcode_ret*/) {
  objects.Get<Context>(context);
  RefuseAbsent(*this, __func__, kOpenCl21, "no device takes programs as IL");
}

cl_int Driver::clSetProgramSpecializationConstant(cl_program program, cl_uint /*id*/,
                                                  size_t /*size*/, const void* /*value*/) {
  objects.Get<Program>(program);
  Refuse(CL_INVALID_OPERATION, "no device takes programs as IL");
}

cl_program Driver::clCreateProgramWithBuiltInKernels(cl_context raw, cl_uint count,
                                                     const cl_device_id* list,
                                                     const char* /*names*/,
                                                     cl_int* /*errcode_ret*/) {
  const auto context = objects.Get<Context>(raw);
  Require(count > 0 && list != nullptr, CL_INVALID_VALUE, "there is no device");
  for (cl_device_id device : std::span(list, count)) context->DeviceOf(objects, device);
  Refuse(CL_INVALID_VALUE, "no device has built-in kernels");
}

cl_int Driver::clSetProgramReleaseCallback(cl_program program, raw::ProgramCallback /*notify*/,
                                           void* /*user_data*/) {
  objects.Get<Program>(program);
  RefuseAbsent(*this, __func__, kOpenCl22, "no device has destructors for program-scope variables");
}

cl_int Driver::clGetGLContextInfoKHR(const cl_context_properties* /*properties*/,
                                     cl_gl_context_info /*parameter*/, size_t /*size*/,
                                     void* /*value*/, size_t* /*size_ret*/) {
  Refuse(CL_INVALID_OPERATION, "the platform lacks cl_khr_gl_sharing");
}

}  // namespace clrig::internal::sim
