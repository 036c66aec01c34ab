// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const char* source =
      "kernel void pair(global int* x) {\n"
      "  size_t i = get_global_id(0);\n"
      "  if (i < 100) x[i] += 1;\n"
      "  barrier(CLK_GLOBAL_MEM_FENCE);\n"
      "  if (i < 100 && i % 2 == 0) x[i] += x[i + 1];\n"
      "}";
  cl_kernel pair = KernelFrom(source);
  clSetKernelArg(pair, 0, sizeof buffer, &buffer);
  Launch(queue, pair);
}
