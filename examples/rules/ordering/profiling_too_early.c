// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_event filled = Fill(queue, buffer, 2);
  cl_ulong end = 0;
  clWaitForEvents(1, &filled);
  clGetEventProfilingInfo(filled, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
}
