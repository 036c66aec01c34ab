// A small host program over any table.

#ifndef CLRIG_TESTS_FAKES_TRACE_HOST_H_
#define CLRIG_TESTS_FAKES_TRACE_HOST_H_

#include <array>
#include <vector>

#include "clrig/runtime/api.h"

namespace clrig::test {

using Events = std::vector<cl_event>;

// It releases nothing.
class Host {
 public:
  explicit Host(Api& api, const char* source = "") : api_(api) {
    cl_platform_id platform = nullptr;
    api.clGetPlatformIDs(1, &platform, nullptr);
    api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device_, nullptr);
    context = api.clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr);
    buffer = api.clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(data_), nullptr, nullptr);
    program = api.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    api.clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr);
  }

  cl_command_queue Queue(cl_command_queue_properties properties = 0) {
    return api_.clCreateCommandQueue(context, device_, properties, nullptr);
  }

  cl_kernel Kernel(const char* name) { return api_.clCreateKernel(program, name, nullptr); }
  cl_event UserEvent() { return api_.clCreateUserEvent(context, nullptr); }

  cl_event Write(cl_command_queue queue, const Events& after = {}) {
    cl_event event = nullptr;
    api_.clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof(data_), data_.data(), Count(after),
                              List(after), &event);
    return event;
  }

  cl_event Launch(cl_command_queue queue, cl_kernel kernel, const Events& after = {}) {
    cl_event event = nullptr;
    const size_t items = 64;
    api_.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, Count(after),
                                List(after), &event);
    return event;
  }

  void BlockingRead(cl_command_queue queue) {
    api_.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(data_), data_.data(), 0, nullptr,
                             nullptr);
  }

  cl_context context = nullptr;
  cl_mem buffer = nullptr;
  cl_program program = nullptr;

 private:
  static cl_uint Count(const Events& events) { return static_cast<cl_uint>(events.size()); }
  static const cl_event* List(const Events& events) {
    return events.empty() ? nullptr : events.data();
  }

  Api& api_;
  cl_device_id device_ = nullptr;
  std::array<int, 256> data_{};
};

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_TRACE_HOST_H_
