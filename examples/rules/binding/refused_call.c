// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, kBytes, host, 0, NULL, NULL);
  Print(host);
}
