// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_mem table = NewBuffer(CL_MEM_READ_ONLY, 1 << 20, NULL);
  cl_kernel look_up = KernelFrom("kernel void look_up(global const float* table) {}");
  clSetKernelArg(look_up, 0, sizeof table, &table);
  Launch(queue, look_up);
}
