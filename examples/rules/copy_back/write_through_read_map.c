// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_int* mapped = Map(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE);
  mapped[0] *= 2;
  Unmap(buffer, mapped);
}
