// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_event marker = NULL;
  clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
  clWaitForEvents(1, &marker);
  clReleaseEvent(marker);
}
