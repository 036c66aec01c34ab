// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_kernel add = Changes(buffer);
  cl_mem scratch = clCreateBuffer(context, 0, kBytes, NULL, &error);
  Check(error);
  clSetKernelArg(add, 0, sizeof scratch, &scratch);
  Launch(queue, add);
  clReleaseMemObject(scratch);
}
