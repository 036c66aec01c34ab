// The wrong code is named by: clrig run --device xilinx-u250

#include "examples/rules/host.h"

void Example(void) {
  cl_mem values = NewBuffer(CL_MEM_USE_HOST_PTR, kBytes, host);
  cl_kernel increment = StandInKernel("increment", values);
  for (int round = 0; round < 2; ++round) {
    host[0] = 10 * round;
    clEnqueueMigrateMemObjects(queue, 1, &values, 0, 0, NULL, NULL);
    clEnqueueTask(queue, increment, 0, NULL, NULL);
    clEnqueueMigrateMemObjects(queue, 1, &values, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL);
    clFinish(queue);
    Print(host);
  }
}
