// A plain OpenCL program that knows nothing of clrig. It squares four numbers.

#define CL_TARGET_OPENCL_VERSION 120
#include <stdio.h>

#include <CL/cl.h>

int main(void) {
  const char* source =
      "kernel void square(global float* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";
  float values[] = {1, 2, 3, 4};
  const size_t count = sizeof values / sizeof *values;
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  cl_context context = NULL;
  cl_command_queue queue = NULL;
  cl_program program = NULL;
  cl_kernel kernel = NULL;
  cl_mem buffer = NULL;

  cl_int error = clGetPlatformIDs(1, &platform, NULL);
  if (!error) error = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  if (!error) context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  if (!error) queue = clCreateCommandQueue(context, device, 0, &error);
  if (!error) program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  if (!error) error = clBuildProgram(program, 1, &device, "", NULL, NULL);
  if (!error) kernel = clCreateKernel(program, "square", &error);
  if (!error) buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &error);
  if (!error) error = clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  if (!error) error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
  if (!error) {
    error = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  }

  if (buffer) clReleaseMemObject(buffer);
  if (kernel) clReleaseKernel(kernel);
  if (program) clReleaseProgram(program);
  if (queue) clReleaseCommandQueue(queue);
  if (context) clReleaseContext(context);

  if (error) {
    fprintf(stderr, "OpenCL error %d\n", error);
    return 1;
  }
  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
  return 0;
}
