// A host with a bug that `clrig sweep` names: one of its error paths leaks a buffer.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

static cl_int UseTwoBuffers(cl_context context) {
  cl_int error = CL_SUCCESS;
  cl_mem input = clCreateBuffer(context, CL_MEM_READ_ONLY, 1024, NULL, &error);
  if (error) return error;
  cl_mem output = clCreateBuffer(context, CL_MEM_WRITE_ONLY, 1024, NULL, &error);
  if (error) return error;
  clReleaseMemObject(output);
  clReleaseMemObject(input);
  return CL_SUCCESS;
}

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  cl_context context = NULL;
  cl_int error = clGetPlatformIDs(1, &platform, NULL);
  if (!error) error = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  if (!error) context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  if (!error) error = UseTwoBuffers(context);
  if (context) clReleaseContext(context);
  return error ? 1 : 0;
}
