// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_kernel stage = Kernel("stage");  // takes (local int* scratch)
  clSetKernelArg(stage, 0, kBytes, NULL);
  Launch(queue, stage);
}
