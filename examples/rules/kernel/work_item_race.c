// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const char* source =
      "kernel void reverse(global int* x) {\n"
      "  local int tile[256];\n"
      "  size_t l = get_local_id(0);\n"
      "  tile[l] = x[get_global_id(0)];\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  x[get_global_id(0)] = tile[get_local_size(0) - 1 - l];\n"
      "}";
  cl_kernel reverse = KernelFrom(source);
  clSetKernelArg(reverse, 0, sizeof buffer, &buffer);
  Launch(queue, reverse);
}
