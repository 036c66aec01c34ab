// The wrong code is named by: clrig sweep

#include "examples/rules/host.h"

void Example(void) {
  Check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, kBytes, host, 0, NULL, NULL));
  Print(host);
}
