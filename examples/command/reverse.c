// A kernel with a bug that `clrig run` names: it reads what its neighbours may not yet have
// written.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

int main(void) {
  const char* source =
      "kernel void reverse(global int* x) {\n"
      "  size_t i = get_local_id(0);\n"
      "  int opposite = x[3 - i];\n"
      "  x[i] = opposite;\n"
      "}";
  cl_int values[] = {1, 2, 3, 4};
  const size_t count = 4;
  cl_device_id device = NULL;
  cl_platform_id platform = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel reverse = clCreateKernel(program, "reverse", NULL);
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  clSetKernelArg(reverse, 0, sizeof(cl_mem), &x);

  clEnqueueNDRangeKernel(queue, reverse, 1, NULL, &count, &count, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, x, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);

  clReleaseMemObject(x);
  clReleaseKernel(reverse);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
