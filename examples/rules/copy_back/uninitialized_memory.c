// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_mem sum = NewBuffer(CL_MEM_READ_WRITE, kBytes, NULL);
  Fill(queue, sum, 0);
  Launch(queue, Changes(sum));
  Read(queue, sum, host);
  clFinish(queue);
  Print(host);
}
