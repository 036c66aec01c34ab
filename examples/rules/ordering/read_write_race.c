// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_event written = Write(queue, buffer, host);
  clFlush(queue);
  LaunchAfter(written, other_queue, Reads(buffer));
}
