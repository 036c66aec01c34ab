#include "clrig/tests/contract/tour.h"

#include <utility>

namespace clrig::contract {
namespace {

void TourObjects(Host& host, Api& api) {
  size_t size = 0;
  cl_uint count = 0;
  cl_ulong time = 0;
  host.Ok(api.clGetPlatformIDs(0, nullptr, &count));
  host.Ok(api.clGetPlatformInfo(host.platform, CL_PLATFORM_NAME, 0, nullptr, &size));
  host.Ok(api.clGetDeviceIDs(host.platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count));
  host.Ok(api.clGetDeviceInfo(host.device, CL_DEVICE_NAME, 0, nullptr, &size));
  host.Ok(api.clGetDeviceAndHostTimer(host.device, &time, &time));
  host.Ok(api.clGetHostTimer(host.device, &time));
  EXPECT_NE(api.clGetExtensionFunctionAddress("clRetainDeviceEXT"), nullptr);
  EXPECT_NE(api.clGetExtensionFunctionAddressForPlatform(host.platform, "clRetainDeviceEXT"),
            nullptr);
  const cl_device_partition_property singles[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  const cl_device_partition_property_ext fission[] = {CL_DEVICE_PARTITION_EQUALLY_EXT, 1, 0};
  host.Ok(api.clCreateSubDevices(host.device, singles, 0, nullptr, &count));
  host.Ok(api.clCreateSubDevicesEXT(host.device, fission, 0, nullptr, &count));
  host.Ok(api.clRetainDevice(host.device));
  host.Ok(api.clReleaseDevice(host.device));
  host.Ok(api.clRetainDeviceEXT(host.device));
  host.Ok(api.clReleaseDeviceEXT(host.device));

  host.Own(api.clCreateContext(nullptr, 1, &host.device, nullptr, nullptr, &host.error));
  host.Own(api.clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, &host.error));
  host.Ok(api.clRetainContext(host.context));
  host.Ok(api.clReleaseContext(host.context));
  host.Ok(api.clGetContextInfo(host.context, CL_CONTEXT_DEVICES, 0, nullptr, &size));
  host.Ok(api.clSetContextDestructorCallback(host.context, [](cl_context, void*) {}, nullptr));
  host.Expect(CL_INVALID_OPERATION,
              api.clGetGLContextInfoKHR(nullptr, CL_DEVICES_FOR_GL_CONTEXT_KHR, 0, nullptr, &size));

  host.Own(api.clCreateCommandQueueWithProperties(host.context, host.device, nullptr, &host.error));
  host.Own(api.clCreateCommandQueue(host.context, host.device, 0, &host.error));
  host.Ok(api.clRetainCommandQueue(host.queue));
  host.Ok(api.clReleaseCommandQueue(host.queue));
  host.Ok(api.clGetCommandQueueInfo(host.queue, CL_QUEUE_DEVICE, 0, nullptr, &size));
  host.Ok(api.clSetCommandQueueProperty(host.queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, nullptr));
  host.Expect(CL_INVALID_OPERATION,
              api.clSetDefaultDeviceCommandQueue(host.context, host.device, host.queue));

  cl_event& marker = host.EventSlot();
  host.Ok(api.clEnqueueMarker(host.queue, &marker));
  host.Ok(api.clEnqueueWaitForEvents(host.queue, 1, &marker));
  host.Ok(api.clEnqueueBarrier(host.queue));
  host.Ok(api.clFlush(host.queue));
  host.Ok(api.clFinish(host.queue));
  host.Ok(api.clWaitForEvents(1, &marker));
  host.Ok(api.clGetEventInfo(marker, CL_EVENT_CONTEXT, 0, nullptr, &size));
  host.Ok(api.clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, 0, nullptr, &size));
  host.Ok(api.clSetEventCallback(marker, CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr));
  host.Ok(api.clRetainEvent(marker));
  host.Ok(api.clReleaseEvent(marker));
  host.Ok(api.clSetUserEventStatus(host.Own(api.clCreateUserEvent(host.context, &host.error)),
                                   CL_COMPLETE));

  const cl_buffer_region region = {0, 4};
  const cl_image_desc desc = Describe(CL_MEM_OBJECT_IMAGE2D, {2, 2});
  cl_mem buffer = host.Own(api.clCreateBuffer(host.context, 0, 4, nullptr, &host.error));
  cl_mem image =
      host.Own(api.clCreateImage(host.context, 0, &Host::kRgba8, &desc, nullptr, &host.error));
  host.Own(api.clCreateBufferWithProperties(host.context, nullptr, 0, 4, nullptr, &host.error));
  host.Own(api.clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &host.error));
  host.Own(api.clCreateImageWithProperties(host.context, nullptr, 0, &Host::kRgba8, &desc, nullptr,
                                           &host.error));
  host.Own(api.clCreateImage2D(host.context, 0, &Host::kRgba8, 2, 2, 0, nullptr, &host.error));
  host.Own(
      api.clCreateImage3D(host.context, 0, &Host::kRgba8, 2, 2, 2, 0, 0, nullptr, &host.error));
  host.Ok(api.clRetainMemObject(buffer));
  host.Ok(api.clReleaseMemObject(buffer));
  host.Ok(api.clGetMemObjectInfo(buffer, CL_MEM_SIZE, 0, nullptr, &size));
  host.Ok(api.clGetImageInfo(image, CL_IMAGE_WIDTH, 0, nullptr, &size));
  host.Ok(api.clGetSupportedImageFormats(host.context, 0, desc.image_type, 0, nullptr, &count));
  host.Ok(api.clSetMemObjectDestructorCallback(buffer, [](cl_mem, void*) {}, nullptr));
  host.Expect(CL_INVALID_OPERATION, api.clCreatePipe(host.context, 0, 4, 4, nullptr, &host.error));
  host.Expect(CL_INVALID_MEM_OBJECT,
              api.clGetPipeInfo(buffer, CL_PIPE_PACKET_SIZE, 0, nullptr, &size));
  void* const svm = api.clSVMAlloc(host.context, 0, 4, 0);
  EXPECT_NE(svm, nullptr);
  api.clSVMFree(host.context, svm);

  host.Own(
      api.clCreateSampler(host.context, CL_TRUE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &host.error));
  cl_sampler sampler =
      host.Own(api.clCreateSamplerWithProperties(host.context, nullptr, &host.error));
  host.Ok(api.clRetainSampler(sampler));
  host.Ok(api.clReleaseSampler(sampler));
  host.Ok(api.clGetSamplerInfo(sampler, CL_SAMPLER_CONTEXT, 0, nullptr, &size));
}

void TourPrograms(Host& host, Api& api) {
  size_t size = 0;
  cl_uint count = 0;
  const char* source = Host::kScaleSource;
  const char* name = "empty.h";
  cl_program header = host.FromSource("\n");
  cl_program program =
      host.Own(api.clCreateProgramWithSource(host.context, 1, &source, nullptr, &host.error));
  host.Ok(api.clCompileProgram(program, 1, &host.device, "", 1, &header, &name, nullptr, nullptr));
  host.Own(api.clLinkProgram(host.context, 1, &host.device, "", 1, &program, nullptr, nullptr,
                             &host.error));
  host.Ok(api.clBuildProgram(program, 1, &host.device, "-cl-kernel-arg-info", nullptr, nullptr));
  host.Ok(api.clGetProgramBuildInfo(program, host.device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size));
  size = host.Info<size_t>(program, CL_PROGRAM_BINARY_SIZES);
  Bytes binary(size);
  const uint8_t* bytes = binary.data();
  host.Ok(api.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(bytes), &bytes, nullptr));
  host.Own(api.clCreateProgramWithBinary(host.context, 1, &host.device, &size, &bytes, nullptr,
                                         &host.error));
  host.Ok(api.clRetainProgram(program));
  host.Ok(api.clReleaseProgram(program));
  host.Ok(api.clUnloadPlatformCompiler(host.platform));
  host.Ok(api.clUnloadCompiler());
  host.Expect(CL_INVALID_VALUE, api.clCreateProgramWithBuiltInKernels(host.context, 1, &host.device,
                                                                      "none", &host.error));
  host.Expect(CL_INVALID_OPERATION,
              api.clCreateProgramWithIL(host.context, bytes, size, &host.error));
  host.Expect(CL_INVALID_OPERATION, api.clSetProgramSpecializationConstant(program, 0, 1, bytes));
  host.Expect(CL_INVALID_OPERATION,
              api.clSetProgramReleaseCallback(program, [](cl_program, void*) {}, nullptr));

  cl_kernel kernel = host.Own(api.clCreateKernel(program, "scale", &host.error));
  host.Own(api.clCloneKernel(kernel, &host.error));
  host.Ok(api.clCreateKernelsInProgram(program, 0, nullptr, &count));
  host.Ok(api.clRetainKernel(kernel));
  host.Ok(api.clReleaseKernel(kernel));
  host.Ok(api.clSetKernelArg(kernel, 2, sizeof(count), &count));
  host.Ok(api.clSetKernelArgSVMPointer(kernel, 0, nullptr));
  host.Ok(api.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, nullptr));
  host.Ok(api.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, 0, nullptr, &size));
  host.Ok(api.clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, nullptr, &size));
  host.Ok(api.clGetKernelWorkGroupInfo(kernel, host.device, CL_KERNEL_WORK_GROUP_SIZE, 0, nullptr,
                                       &size));
  host.Expect(CL_INVALID_OPERATION,
              api.clGetKernelSubGroupInfo(kernel, host.device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0,
                                          nullptr, 0, nullptr, &size));
}

}  // namespace

void TourCommands(Host& host, Api& api) {
  cl_command_queue queue = host.queue;
  cl_mem buffer = host.BufferOfInts({1, 2, 3, 4});
  cl_mem other = host.NewBuffer(16);
  cl_mem image = host.NewImage(Describe(CL_MEM_OBJECT_IMAGE2D, {2, 2}));
  cl_mem canvas = host.NewImage(Describe(CL_MEM_OBJECT_IMAGE2D, {2, 2}));
  cl_kernel kernel = host.Scale(buffer, other, 2);
  cl_event done = host.NewUserEvent();
  host.Ok(host.cl->clSetUserEventStatus(done, CL_COMPLETE));
  Bytes memory(16);
  void* const bytes = memory.data();
  constexpr Xyz kZero;
  constexpr Xyz kOne = {1, 1, 1};
  size_t pitch = 0;

  cl_event event = nullptr;
  const auto ran = [&](Code type, cl_int code, Where where = Where::current()) {
    host.Ok(code, where);
    host.Ok(host.cl->clWaitForEvents(1, &event), where);
    host.Expect(type, host.Info<cl_int>(event, CL_EVENT_COMMAND_TYPE), where);
    host.Ok(host.cl->clReleaseEvent(std::exchange(event, nullptr)), where);
  };
#define EVENTS 1, &done, &event
  ran(CL_COMMAND_READ_BUFFER, api.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, bytes, EVENTS));
  ran(CL_COMMAND_WRITE_BUFFER,
      api.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, bytes, EVENTS));
  ran(CL_COMMAND_FILL_BUFFER, api.clEnqueueFillBuffer(queue, buffer, bytes, 4, 0, 4, EVENTS));
  ran(CL_COMMAND_COPY_BUFFER, api.clEnqueueCopyBuffer(queue, buffer, other, 0, 0, 4, EVENTS));
  ran(CL_COMMAND_READ_BUFFER_RECT, api.clEnqueueReadBufferRect(queue, buffer, CL_TRUE, kZero, kZero,
                                                               kOne, 0, 0, 0, 0, bytes, EVENTS));
  ran(CL_COMMAND_WRITE_BUFFER_RECT,
      api.clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, kZero, kZero, kOne, 0, 0, 0, 0, bytes,
                                   EVENTS));
  ran(CL_COMMAND_COPY_BUFFER_RECT,
      api.clEnqueueCopyBufferRect(queue, buffer, other, kZero, kZero, kOne, 0, 0, 0, 0, EVENTS));
  ran(CL_COMMAND_WRITE_IMAGE,
      api.clEnqueueWriteImage(queue, image, CL_TRUE, kZero, kOne, 0, 0, bytes, EVENTS));
  ran(CL_COMMAND_READ_IMAGE,
      api.clEnqueueReadImage(queue, image, CL_TRUE, kZero, kOne, 0, 0, bytes, EVENTS));
  ran(CL_COMMAND_FILL_IMAGE, api.clEnqueueFillImage(queue, image, bytes, kZero, kOne, EVENTS));
  ran(CL_COMMAND_COPY_IMAGE,
      api.clEnqueueCopyImage(queue, image, canvas, kZero, kZero, kOne, EVENTS));
  ran(CL_COMMAND_COPY_IMAGE_TO_BUFFER,
      api.clEnqueueCopyImageToBuffer(queue, image, other, kZero, kOne, 0, EVENTS));
  ran(CL_COMMAND_COPY_BUFFER_TO_IMAGE,
      api.clEnqueueCopyBufferToImage(queue, buffer, image, 0, kZero, kOne, EVENTS));
  void* mapped =
      api.clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, EVENTS, &host.error);
  ran(CL_COMMAND_MAP_BUFFER, host.error);
  ran(CL_COMMAND_UNMAP_MEM_OBJECT, api.clEnqueueUnmapMemObject(queue, buffer, mapped, EVENTS));
  mapped = api.clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_WRITE, kZero, kOne, &pitch, nullptr,
                                 EVENTS, &host.error);
  ran(CL_COMMAND_MAP_IMAGE, host.error);
  ran(CL_COMMAND_UNMAP_MEM_OBJECT, api.clEnqueueUnmapMemObject(queue, image, mapped, EVENTS));
  ran(CL_COMMAND_MIGRATE_MEM_OBJECTS, api.clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, EVENTS));
  if (host.HasExtension("cl_ext_migrate_memobject"))
    ran(CL_COMMAND_MIGRATE_MEM_OBJECT_EXT,
        api.clEnqueueMigrateMemObjectEXT(queue, 1, &buffer, 0, EVENTS));
  ran(CL_COMMAND_NDRANGE_KERNEL,
      api.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, kOne, nullptr, EVENTS));
  ran(OrPocl(CL_COMMAND_TASK, CL_COMMAND_NDRANGE_KERNEL), api.clEnqueueTask(queue, kernel, EVENTS));
  const void* place = bytes;
  ran(CL_COMMAND_NATIVE_KERNEL,
      api.clEnqueueNativeKernel(queue, [](void*) {}, bytes, 8, 1, &buffer, &place, EVENTS));
  ran(CL_COMMAND_MARKER, api.clEnqueueMarkerWithWaitList(queue, EVENTS));
  ran(CL_COMMAND_BARRIER, api.clEnqueueBarrierWithWaitList(queue, EVENTS));

  void* svm = host.cl->clSVMAlloc(host.context, 0, 16, 0);
  place = svm;
  ran(CL_COMMAND_SVM_MEMFILL, api.clEnqueueSVMMemFill(queue, svm, bytes, 4, 16, EVENTS));
  ran(CL_COMMAND_SVM_MEMCPY, api.clEnqueueSVMMemcpy(queue, CL_TRUE, bytes, svm, 16, EVENTS));
  ran(CL_COMMAND_SVM_MAP, api.clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, svm, 16, EVENTS));
  ran(CL_COMMAND_SVM_UNMAP, api.clEnqueueSVMUnmap(queue, svm, EVENTS));
  ran(CL_COMMAND_SVM_MIGRATE_MEM, api.clEnqueueSVMMigrateMem(queue, 1, &place, nullptr, 0, EVENTS));
  ran(CL_COMMAND_SVM_FREE, api.clEnqueueSVMFree(queue, 1, &svm, nullptr, nullptr, EVENTS));
#undef EVENTS
}

void TourEverything(Host& host, Api& api) {
  TourObjects(host, api);
  TourPrograms(host, api);
  TourCommands(host, api);
}

}  // namespace clrig::contract
