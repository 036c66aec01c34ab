// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const char* source = "kernel void one(global int* x) { x[0] = 1; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  clReleaseProgram(program);
}
