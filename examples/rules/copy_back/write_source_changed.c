// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_event written = Write(queue, buffer, host);
  clWaitForEvents(1, &written);
  host[0] = 2;
}
