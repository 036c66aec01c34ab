// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_event filled = Fill(queue, buffer, 2);
  clFlush(queue);
  LaunchAfter(filled, other_queue, Reads(buffer));
  clFinish(other_queue);
}
