// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_event ready = clCreateUserEvent(context, &error);
  LaunchAfter(ready, queue, Changes(buffer));
  clSetUserEventStatus(ready, CL_COMPLETE);
  clFinish(queue);
  clReleaseEvent(ready);
}
