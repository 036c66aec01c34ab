// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const cl_buffer_region start = {0, kBytes / 2};
  cl_mem views[] = {buffer,
                    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &start, &error)};
  const size_t one = 1;
  cl_kernel look = KernelFrom("kernel void look(global const int* x) {}");
  for (int i = 0; i < 600; ++i) {
    clSetKernelArg(look, 0, sizeof(cl_mem), &views[i % 2]);
    clEnqueueNDRangeKernel(out_of_order, look, 1, NULL, &one, NULL, 0, NULL, NULL);
  }
  clReleaseMemObject(views[1]);
}
