// The wrong code is named by: clrig run

#include "examples/rules/host.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#include <CL/opencl.hpp>

void Example() {
  try {
    const cl::Program program(cl::Context(context, true), "kernel void idle() {}", /*build=*/true);
  } catch (const cl::Error& failure) {
    Check(failure.err());
  }
}
