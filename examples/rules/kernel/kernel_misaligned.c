// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const char* source =
      "kernel void sum(global int* x) {\n"
      "  int4 next = vload4(0, x + 1);\n"
      "  if (get_global_id(0) == 0) x[0] = next.x + next.y + next.z + next.w;\n"
      "}";
  cl_kernel sum = KernelFrom(source);
  clSetKernelArg(sum, 0, sizeof buffer, &buffer);
  Launch(queue, sum);
}
