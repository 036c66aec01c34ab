// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_mem first = clCreateBuffer(context, 0, kBytes, NULL, &error);
  Check(error);
  cl_mem second = first;
  clRetainMemObject(second);
  clReleaseMemObject(second);
  clReleaseMemObject(first);
}
