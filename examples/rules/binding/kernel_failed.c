// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_kernel add = Changes(buffer);
  clSetKernelArg(add, 0, sizeof(cl_mem), &buffer);
  Launch(queue, add);
}
