// A host with a bug that `clrig explore` names: it prints a result that it has not waited for.

#define CL_TARGET_OPENCL_VERSION 300
#include <stdio.h>

#include <CL/cl.h>

int main(void) {
  cl_int answer = 42;
  cl_int result = 0;
  cl_device_id device = NULL;
  cl_platform_id platform = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof answer, &answer, NULL);

  clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof result, &result, 0, NULL, NULL);
  printf("result %d\n", result);
  clFinish(queue);

  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
