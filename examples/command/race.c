// A host with a bug that `clrig run` names: its kernel does not wait for the upload.

#define CL_TARGET_OPENCL_VERSION 300
#include <stdio.h>

#include <CL/cl.h>

int main(void) {
  const char* source =
      "kernel void twice(global const int* in, global int* out) {"
      "  out[get_global_id(0)] = 2 * in[get_global_id(0)];"
      "}";
  cl_int values[] = {1, 2, 3, 4};
  const size_t count = 4;
  cl_device_id device = NULL;
  cl_platform_id platform = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue upload = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_command_queue compute = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel twice = clCreateKernel(program, "twice", NULL);
  cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof values, NULL, NULL);
  cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof values, NULL, NULL);
  clSetKernelArg(twice, 0, sizeof(cl_mem), &in);
  clSetKernelArg(twice, 1, sizeof(cl_mem), &out);

  clEnqueueWriteBuffer(upload, in, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL);
  clEnqueueNDRangeKernel(compute, twice, 1, NULL, &count, NULL, 0, NULL, NULL);
  clFinish(upload);
  clEnqueueReadBuffer(compute, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);

  clReleaseMemObject(out);
  clReleaseMemObject(in);
  clReleaseKernel(twice);
  clReleaseProgram(program);
  clReleaseCommandQueue(compute);
  clReleaseCommandQueue(upload);
  clReleaseContext(context);
  return 0;
}
