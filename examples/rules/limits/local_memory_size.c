// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_kernel stage = Kernel("stage");
  cl_ulong total = 0;
  cl_ulong used = 0;
  size_t bytes = 65536;
  clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof total, &total, NULL);
  clGetKernelWorkGroupInfo(stage, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, NULL);
  while (bytes > total - used) bytes /= 2;
  clSetKernelArg(stage, 0, bytes, NULL);
  Launch(queue, stage);
}
