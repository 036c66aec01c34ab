#include "examples/link_seam/hpp_host.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#include <CL/opencl.hpp>

std::vector<float> Scale(std::vector<float> values, float factor) {
  const cl::Program program(
      "kernel void scale(global float* x, float factor) { x[get_global_id(0)] *= factor; }",
      /*build=*/true);
  const size_t bytes = values.size() * sizeof(float);
  const cl::Buffer buffer(CL_MEM_COPY_HOST_PTR, bytes, values.data());
  cl::KernelFunctor<cl::Buffer, float> scale(program, "scale");
  scale(cl::EnqueueArgs(cl::NDRange(values.size())), buffer, factor);
  cl::enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, values.data());
  return values;
}
