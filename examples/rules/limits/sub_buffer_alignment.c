// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_uint bits = 0;
  cl_buffer_region region = {.origin = 128, .size = 128};
  clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
  while (region.origin % (bits / 8) != 0) ++region.origin;
  cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
  Check(error);
  clReleaseMemObject(part);
}
