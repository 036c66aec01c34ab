// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_int* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, kBytes, 0);
  clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 1, host, kBytes - sizeof(cl_int), 0, NULL, NULL);
  clSVMFree(context, shared);
}
