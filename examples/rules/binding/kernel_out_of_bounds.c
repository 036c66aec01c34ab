// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_mem out = NewBuffer(CL_MEM_READ_WRITE, kCount * sizeof(cl_int), NULL);
  Launch(queue, Changes(out));
}
