// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_int* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, kBytes, 0);
  clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, kBytes, 0, NULL, NULL);
  shared[0] = 1;
  clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL);
  clFinish(queue);
  clSVMFree(context, shared);
}
