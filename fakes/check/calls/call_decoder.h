// The entry points that tell the state something. They are defined in a file for each family.

#ifndef CLRIG_FAKES_CHECK_CALLS_CALL_DECODER_H_
#define CLRIG_FAKES_CHECK_CALLS_CALL_DECODER_H_

#include <memory>
#include <utility>

#include "clrig/runtime/forwarding_api.h"
#include "fakes/check/state/checker_state.h"

namespace clrig::internal::check {

template <class Member>
struct SignatureOf;

template <class Function>
struct SignatureOf<Function Api::*> {
  using Type = Function;
};

class CallDecoder final : public ForwardingApi {
 public:
  CallDecoder(Api& table, report::Sink& sink);

  CheckerState& state() const { return *state_; }

  // GCC takes no `override` in these declarations, and Clang wants it on all members or on none.
  // NOLINTBEGIN(bugprone-macro-parentheses,modernize-use-override)
  ~CallDecoder() { state_->Close(); }

#define CLRIG_WATCH(name) SignatureOf<decltype(&Api::name)>::Type name

  // decode_objects.cc
  CLRIG_WATCH(clCreateSubDevices);
  CLRIG_WATCH(clCreateContext);
  CLRIG_WATCH(clCreateContextFromType);
  CLRIG_WATCH(clSetContextDestructorCallback);
  CLRIG_WATCH(clCreateCommandQueue);
  CLRIG_WATCH(clCreateCommandQueueWithProperties);
  CLRIG_WATCH(clCreateSampler);
  CLRIG_WATCH(clCreateSamplerWithProperties);
  CLRIG_WATCH(clCreateProgramWithSource);
  CLRIG_WATCH(clCreateProgramWithBinary);
  CLRIG_WATCH(clCreateProgramWithBuiltInKernels);
  CLRIG_WATCH(clCreateProgramWithIL);
  CLRIG_WATCH(clBuildProgram);
  CLRIG_WATCH(clCompileProgram);
  CLRIG_WATCH(clLinkProgram);
  CLRIG_WATCH(clGetExtensionFunctionAddress);
  CLRIG_WATCH(clGetExtensionFunctionAddressForPlatform);

  // decode_memory.cc
  CLRIG_WATCH(clCreateBuffer);
  CLRIG_WATCH(clCreateBufferWithProperties);
  CLRIG_WATCH(clCreateSubBuffer);
  CLRIG_WATCH(clCreateImage);
  CLRIG_WATCH(clCreateImageWithProperties);
  CLRIG_WATCH(clCreateImage2D);
  CLRIG_WATCH(clCreateImage3D);
  CLRIG_WATCH(clCreatePipe);
  CLRIG_WATCH(clSetMemObjectDestructorCallback);

  // decode_transfers.cc
  CLRIG_WATCH(clEnqueueReadBuffer);
  CLRIG_WATCH(clEnqueueWriteBuffer);
  CLRIG_WATCH(clEnqueueCopyBuffer);
  CLRIG_WATCH(clEnqueueFillBuffer);
  CLRIG_WATCH(clEnqueueReadBufferRect);
  CLRIG_WATCH(clEnqueueWriteBufferRect);
  CLRIG_WATCH(clEnqueueCopyBufferRect);
  CLRIG_WATCH(clEnqueueReadImage);
  CLRIG_WATCH(clEnqueueWriteImage);
  CLRIG_WATCH(clEnqueueFillImage);
  CLRIG_WATCH(clEnqueueCopyImage);
  CLRIG_WATCH(clEnqueueCopyImageToBuffer);
  CLRIG_WATCH(clEnqueueCopyBufferToImage);
  CLRIG_WATCH(clEnqueueMigrateMemObjects);
  CLRIG_WATCH(clEnqueueMigrateMemObjectEXT);

  // decode_maps.cc
  CLRIG_WATCH(clEnqueueMapBuffer);
  CLRIG_WATCH(clEnqueueMapImage);
  CLRIG_WATCH(clEnqueueUnmapMemObject);

  // decode_svm.cc
  CLRIG_WATCH(clSVMAlloc);
  CLRIG_WATCH(clSVMFree);
  CLRIG_WATCH(clEnqueueSVMFree);
  CLRIG_WATCH(clEnqueueSVMMemcpy);
  CLRIG_WATCH(clEnqueueSVMMemFill);
  CLRIG_WATCH(clEnqueueSVMMap);
  CLRIG_WATCH(clEnqueueSVMUnmap);
  CLRIG_WATCH(clEnqueueSVMMigrateMem);

  // decode_kernels.cc
  CLRIG_WATCH(clCreateKernel);
  CLRIG_WATCH(clCreateKernelsInProgram);
  CLRIG_WATCH(clCloneKernel);
  CLRIG_WATCH(clSetKernelArg);
  CLRIG_WATCH(clSetKernelArgSVMPointer);
  CLRIG_WATCH(clSetKernelExecInfo);
  CLRIG_WATCH(clGetDeviceInfo);
  CLRIG_WATCH(clGetKernelWorkGroupInfo);
  CLRIG_WATCH(clEnqueueNDRangeKernel);
  CLRIG_WATCH(clEnqueueTask);
  CLRIG_WATCH(clEnqueueNativeKernel);

  // decode_events.cc
  CLRIG_WATCH(clCreateUserEvent);
  CLRIG_WATCH(clSetUserEventStatus);
  CLRIG_WATCH(clSetEventCallback);
  CLRIG_WATCH(clGetEventInfo);
  CLRIG_WATCH(clGetEventProfilingInfo);
  CLRIG_WATCH(clWaitForEvents);
  CLRIG_WATCH(clFlush);
  CLRIG_WATCH(clFinish);
  CLRIG_WATCH(clSetCommandQueueProperty);
  CLRIG_WATCH(clEnqueueMarker);
  CLRIG_WATCH(clEnqueueMarkerWithWaitList);
  CLRIG_WATCH(clEnqueueBarrier);
  CLRIG_WATCH(clEnqueueBarrierWithWaitList);
  CLRIG_WATCH(clEnqueueWaitForEvents);
#undef CLRIG_WATCH
  // NOLINTEND(bugprone-macro-parentheses,modernize-use-override)

 private:
  const std::shared_ptr<CheckerState> state_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_CALLS_CALL_DECODER_H_
