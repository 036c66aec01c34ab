// The wrong code is named by: clrig explore

#include <stdlib.h>
#include <unistd.h>

#include "examples/rules/host.h"

void Example(void) {
  cl_event filled = Fill(queue, buffer, 2);
  clFlush(queue);
  clWaitForEvents(1, &filled);
  if (Status(filled) != CL_COMPLETE) exit(1);
}
