// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_mem pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, kBytes, NULL, &error);
  cl_int* mapped = Map(pinned, CL_TRUE, CL_MAP_WRITE);
  mapped[0] = 1;
  Unmap(pinned, mapped);
  clReleaseMemObject(pinned);
}
