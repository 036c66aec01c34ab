// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_ulong bytes = 0;
  clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof bytes, &bytes, NULL);
  NewBuffer(CL_MEM_READ_WRITE, bytes, NULL);
}
