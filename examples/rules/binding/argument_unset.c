// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_kernel add = Kernel("add");
  const cl_int n = 12;
  clSetKernelArg(add, 0, sizeof buffer, &buffer);
  clSetKernelArg(add, 1, sizeof n, &n);
  Launch(queue, add);
}
