// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_event last = NULL;
  clEnqueueMarkerWithWaitList(queue, 0, NULL, &last);
  cl_event next = NULL;
  clEnqueueMarkerWithWaitList(queue, 1, &last, &next);
  clReleaseEvent(last);
  last = next;
  clReleaseEvent(last);
}
