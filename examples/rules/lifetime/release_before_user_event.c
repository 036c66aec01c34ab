// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_mem scratch = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, kBytes, host, &error);
  cl_event ready = clCreateUserEvent(context, &error);
  LaunchAfter(ready, queue, Changes(scratch));
  clSetUserEventStatus(ready, CL_COMPLETE);
  clReleaseMemObject(scratch);
  clReleaseEvent(ready);
}
