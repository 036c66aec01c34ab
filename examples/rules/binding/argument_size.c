// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_kernel add = Kernel("add");  // takes (global int* x, int n)
  const cl_int n = 12;
  clSetKernelArg(add, 1, sizeof n, &n);
  clSetKernelArg(add, 0, sizeof buffer, &buffer);
  Launch(queue, add);
}
