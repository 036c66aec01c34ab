// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_kernel send = StandInKernel("send", buffer);
  cl_kernel receive = StandInKernel("receive", NewBuffer(0, kBytes, NULL));
  clEnqueueTask(queue, send, 0, NULL, NULL);
  clEnqueueTask(other_queue, receive, 0, NULL, NULL);
  clFlush(other_queue);
  clFinish(queue);
}
