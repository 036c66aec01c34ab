// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const char* source = "kernel void idle() {}";
  const char* options = "-cl-std=CL3.0";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  const cl_int code = clBuildProgram(program, 0, NULL, options, NULL, NULL);
  clReleaseProgram(program);
  Check(code);
}
