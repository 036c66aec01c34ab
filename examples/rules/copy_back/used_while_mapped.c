// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_int* mapped = Map(buffer, CL_TRUE, CL_MAP_READ);
  Unmap(buffer, mapped);
  Launch(queue, Changes(buffer));
}
