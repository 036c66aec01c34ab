// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const cl_int two = 2;
  const cl_buffer_region halves[] = {{0, kBytes}, {kBytes, kBytes}};
  cl_mem whole = NewBuffer(CL_MEM_READ_WRITE, sizeof(cl_int[2][kCount]), NULL);
  cl_mem first_half = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &halves[0], NULL);
  cl_mem second_half = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &halves[1], NULL);
  Fill(queue, first_half, 1);
  Fill(other_queue, second_half, two);
  clReleaseMemObject(first_half);
  clReleaseMemObject(second_half);
}
