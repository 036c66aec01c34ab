// The wrong code is named by: clrig sweep

#include "examples/rules/host.h"

void Example(void) {
  cl_int* mapped = Map(buffer, CL_TRUE, CL_MAP_WRITE);
  Check(error);
  mapped[0] = 2;
  Unmap(buffer, mapped);
}
