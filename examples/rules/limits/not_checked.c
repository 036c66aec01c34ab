// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const size_t one = 1;
  cl_kernel put = KernelFrom("kernel void put(global int* x, int i) { x[i] = 7; }");
  clSetKernelArg(put, 0, sizeof buffer, &buffer);
  for (cl_int i = 0; i < 20; ++i) {
    clSetKernelArg(put, 1, sizeof i, &i);
    clEnqueueNDRangeKernel(queue, put, 1, NULL, &one, NULL, 0, NULL, NULL);
  }
}
