// Launches a work-group that only some devices allow, and gives up without a clean-up.

#define CL_TARGET_OPENCL_VERSION 120
#include <stddef.h>

#include <CL/cl.h>

int main(void) {
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
  cl_device_id device = NULL;
  if (clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL) != 0)
    return 1;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  const char* source = "kernel void k() {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (queue == NULL || clBuildProgram(program, 0, NULL, NULL, NULL, NULL) != 0) return 1;
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  const size_t size = 512;
  if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL) != 0) return 1;
  // A bug for the sweep to find: this path releases the kernel twice.
  if (clFinish(queue) != 0) clReleaseKernel(kernel);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
