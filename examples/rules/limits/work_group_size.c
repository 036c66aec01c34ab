// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_kernel add = Changes(NewBuffer(0, 4096 * sizeof(cl_int), NULL));
  const size_t range = 4096;
  size_t most = 0;
  size_t local = 512;
  clGetKernelWorkGroupInfo(add, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
  while (local > most) local /= 2;
  Check(clEnqueueNDRangeKernel(queue, add, 1, NULL, &range, &local, 0, NULL, NULL));
}
