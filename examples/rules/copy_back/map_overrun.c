// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const size_t size = kCount * sizeof(cl_int);
  cl_int* x = clEnqueueMapBuffer(queue, buffer, 1, CL_MAP_WRITE, 0, size, 0, NULL, NULL, &error);
  for (int i = 0; i < kCount; ++i) x[i] = i;
  Unmap(buffer, x);
}
