// The wrong code is named by: clrig sweep

#include "examples/rules/host.h"

void Example(void) {
  cl_event filled = Fill(queue, buffer, 2);
  Check(clFlush(queue));
  while (Status(filled) > CL_COMPLETE) continue;
  Check(Status(filled));
}
