// What symbols_test.sh must catch.

#include "clrig/runtime/opencl.h"

cl_int FlushDirectly(cl_command_queue queue) { return clFlush(queue); }
