// The wrong code is named by: clrig explore

#include "examples/rules/host.h"

void Example(void) {
  Read(queue, buffer, host);
  clFinish(queue);
  Print(host);
}
