// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const char* source =
      "kernel void number(global int* x) {\n"
      "  local int tile[256];\n"
      "  size_t size = get_local_size(0), first = get_group_id(0) * size;\n"
      "  tile[get_local_id(0)] = get_global_id(0);\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  event_t done = async_work_group_copy(x + first, tile, size, 0);\n"
      "  wait_group_events(1, &done);\n"
      "}";
  cl_kernel number = KernelFrom(source);
  clSetKernelArg(number, 0, sizeof buffer, &buffer);
  Launch(queue, number);
}
