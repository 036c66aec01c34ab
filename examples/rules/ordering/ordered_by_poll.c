// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_event filled = Fill(queue, buffer, 2);
  clFlush(queue);
  while (Status(filled) > CL_COMPLETE) continue;
  clWaitForEvents(1, &filled);
  Launch(other_queue, Reads(buffer));
}
