// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  static _Alignas(cl_int4) cl_int values[kCount + 4];
  cl_kernel sum = KernelFrom("kernel void sum(global int4* x) {}");
  cl_mem over_host = NewBuffer(CL_MEM_USE_HOST_PTR, kBytes, &values[4]);
  clSetKernelArg(sum, 0, sizeof over_host, &over_host);
}
