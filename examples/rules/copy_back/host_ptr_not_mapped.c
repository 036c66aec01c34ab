// The wrong code is named by: clrig explore

#include "examples/rules/host.h"

void Example(void) {
  cl_mem over_host = NewBuffer(CL_MEM_USE_HOST_PTR, kBytes, host);
  Fill(queue, over_host, 2);
  cl_int* mapped = Map(over_host, CL_TRUE, CL_MAP_READ);
  Print(mapped);
  Unmap(over_host, mapped);
}
