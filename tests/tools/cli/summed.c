/* summed BODY [SUM]: runs a kernel on one group of 128, and prints the sum of its 128 floats, which
 * begin as zeros. With SUM, it fails on any other. SIZE is what the host is told of sub-groups, if
 * the body has that word. */

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <CL/cl.h>

int main(int argc, char** argv) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  const char* parts[] = {"kernel void k(global float* out, ulong SIZE) { int i = get_local_id(0);",
                         argv[1], "}"};
  cl_program program = clCreateProgramWithSource(context, 3, parts, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);

  const size_t count = 128;
  size_t size = 0;
  if (strstr(argv[1], "SIZE") != NULL) {
    cl_int (*ask)(cl_kernel, cl_device_id, cl_uint, size_t, const void*, size_t, void*, size_t*) =
        NULL;
    *(void**)&ask =
        clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR");
    ask(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof count, &count, sizeof size,
        &size, NULL);
  }
  float values[128] = {0};
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&out);
  clSetKernelArg(kernel, 1, sizeof size, &size);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &count, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += values[i];
  printf("sum %.12g\n", sum);

  clReleaseMemObject(out);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return argc > 2 && sum != strtod(argv[2], NULL);
}
