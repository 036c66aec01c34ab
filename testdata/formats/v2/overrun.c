// Its findings have every part of an identity: calls, callers and a kernel's line.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

static cl_mem NewBuffer(cl_context context) { return clCreateBuffer(context, 0, 4, NULL, NULL); }

int main(void) {
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
  cl_device_id device = NULL;
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &device, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  const char* source = "kernel void k(global int* x) { x[1] = 0; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_mem buffer = NewBuffer(context);
  const size_t one = 1;
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
  clFinish(queue);
  return 0;
}
