// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  static cl_int values[2 * kCount];
  const cl_buffer_region first_half = {0, kBytes};
  cl_mem whole = NewBuffer(CL_MEM_USE_HOST_PTR, sizeof values, values);
  cl_mem half = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &first_half, &error);
  Check(error);
  Fill(queue, whole, 1);
  Fill(queue, half, 2);
  clReleaseMemObject(half);
}
