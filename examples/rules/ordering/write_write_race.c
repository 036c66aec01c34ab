// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  cl_event filled = Fill(out_of_order, buffer, 0);
  LaunchAfter(filled, out_of_order, Changes(buffer));
}
