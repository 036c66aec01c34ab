// The wrong code is named by: clrig run

#include "examples/rules/host.h"

void Example(void) {
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc desc = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = kCount, .image_height = 1};
  cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &desc, host, &error);
  cl_mem result = clCreateImage(context, CL_MEM_READ_WRITE, &format, &desc, NULL, &error);
  cl_kernel blur =
      KernelFrom("kernel void blur(read_only image2d_t in, write_only image2d_t out) {}");
  // The kernel takes (read_only image2d_t in, write_only image2d_t out).
  clSetKernelArg(blur, 0, sizeof image, &image);
  clSetKernelArg(blur, 1, sizeof result, &result);
  Launch(queue, blur);
  clReleaseMemObject(image);
  clReleaseMemObject(result);
}
