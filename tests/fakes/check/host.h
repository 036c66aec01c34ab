// A host that makes raw calls through a checker, and releases what it has made.

#ifndef CLRIG_TESTS_FAKES_CHECK_HOST_H_
#define CLRIG_TESTS_FAKES_CHECK_HOST_H_

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/check/checker.h"
#include "clrig/fakes/sim/simulator.h"
#include "clrig/runtime/error_codes.h"
#include "clrig/tests/support/disguise.h"

namespace clrig::test {

constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

inline void Ok(cl_int code) {
  if (code != CL_SUCCESS) throw std::runtime_error("a call returned " + ErrorName(code));
}

enum class Driver { kSimulated, kReal };

class Host {
 public:
  using Events = std::vector<cl_event>;

  explicit Host(Schedule schedule = {}, Driver driver = Driver::kSimulated,
                const Profile& profile = {})
      : simulator({.devices = {profile}, .schedule = std::move(schedule)}),
        cl(driver == Driver::kReal ? static_cast<Api&>(disguise) : simulator) {
    Ok(cl.clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = Keep(cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr),
                   &Api::clReleaseContext);
    queue = Queue();
  }

  template <class Handle>
  Handle Keep(Handle handle, cl_int (Api::*release)(Handle)) {
    if (handle == nullptr) throw std::runtime_error(simulator.LastRefusal());
    releases_.emplace_back([this, handle, release] { (cl.*release)(handle); });
    return handle;
  }

  cl_command_queue Queue(cl_command_queue_properties properties = 0) {
    return queues_.emplace_back(Keep(cl.clCreateCommandQueue(context, device, properties, nullptr),
                                     &Api::clReleaseCommandQueue));
  }

  cl_mem Buffer(size_t size, cl_mem_flags flags = 0, void* memory = nullptr) {
    return Keep(cl.clCreateBuffer(context, flags, size, memory, nullptr), &Api::clReleaseMemObject);
  }

  cl_mem Zeros(size_t size) {
    return Buffer(size, CL_MEM_COPY_HOST_PTR, std::vector<char>(size).data());
  }

  cl_mem Part(cl_mem parent, size_t origin, size_t size) {
    const cl_buffer_region region = {origin, size};
    return Keep(cl.clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
                &Api::clReleaseMemObject);
  }

  cl_event UserEvent() {
    return Keep(cl.clCreateUserEvent(context, nullptr), &Api::clReleaseEvent);
  }

  template <class Body, class... Arguments>
  cl_kernel Kernel(const std::string& name, Body body, const Arguments&... arguments) {
    simulator.DefineKernel(name, std::move(body));
    return Compile("kernel void " + name + "() {}", name, arguments...);
  }

  template <class... Arguments>
  cl_kernel Compile(const std::string& source, const std::string& name,
                    const Arguments&... arguments) {
    const char* text = source.c_str();
    cl_program program = Keep(cl.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr),
                              &Api::clReleaseProgram);
    Ok(cl.clBuildProgram(program, 0, nullptr, "-cl-kernel-arg-info", nullptr, nullptr));
    cl_kernel kernel =
        Keep(cl.clCreateKernel(program, name.c_str(), nullptr), &Api::clReleaseKernel);
    [[maybe_unused]] cl_uint index = 0;
    (Ok(Set(kernel, index++, arguments)), ...);
    return kernel;
  }

  template <class T>
  cl_int Set(cl_kernel kernel, cl_uint index, const T& value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-implicit-pointer-conversion)
    return cl.clSetKernelArg(kernel, index, sizeof(T), &value);
  }

  // Calls an entry point whose last parameters are a wait list and an event, and flushes.
  template <class... Parameters, class... Arguments>
  cl_event Enqueue(cl_command_queue on, const Events& waits,
                   cl_int (Api::*call)(cl_command_queue, Parameters...), Arguments... arguments) {
    cl_event event = nullptr;
    Ok((cl.*call)(on, arguments..., static_cast<cl_uint>(waits.size()),
                  waits.empty() ? nullptr : waits.data(), &event));
    Ok(cl.clFlush(on));
    return Keep(event, &Api::clReleaseEvent);
  }

  cl_event Fill(cl_command_queue on, cl_mem buffer, size_t offset, size_t size,
                const Events& waits = {}) {
    ++pattern_;
    return Enqueue(on, waits, &Api::clEnqueueFillBuffer, buffer, &pattern_, 1, offset, size);
  }
  cl_event Read(cl_command_queue on, cl_mem buffer, size_t offset, size_t size, void* to,
                const Events& waits = {}) {
    return Enqueue(on, waits, &Api::clEnqueueReadBuffer, buffer, CL_FALSE, offset, size, to);
  }
  cl_event Write(cl_command_queue on, cl_mem buffer, size_t offset, size_t size, const void* from,
                 const Events& waits = {}) {
    return Enqueue(on, waits, &Api::clEnqueueWriteBuffer, buffer, CL_FALSE, offset, size, from);
  }
  cl_event Launch(cl_command_queue on, cl_kernel kernel, const Events& waits = {}) {
    return Enqueue(on, waits, &Api::clEnqueueTask, kernel);
  }
  cl_event Unmap(cl_command_queue on, cl_mem memory, void* pointer, const Events& waits = {}) {
    return Enqueue(on, waits, &Api::clEnqueueUnmapMemObject, memory, pointer);
  }

  std::span<char> Map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size) {
    cl_int code = CL_SUCCESS;
    void* const pointer = cl.clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, 0,
                                                nullptr, nullptr, &code);
    Ok(code);
    return {static_cast<char*>(pointer), size};
  }

  void Wait(cl_event event) { Ok(cl.clWaitForEvents(1, &event)); }

  void Poll(cl_event event) {
    for (cl_int status = CL_QUEUED; status > CL_COMPLETE;)
      Ok(cl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                           nullptr));
  }

  // Ends the program in good order. Returns the findings, each as "error[rule]".
  std::vector<std::string> End(bool succeeded = true) {
    for (cl_command_queue each : std::exchange(queues_, {})) cl.clFinish(each);
    for (; !releases_.empty(); releases_.pop_back()) releases_.back()();
    return Stop(succeeded);
  }

  // The same for a program that just stops.
  std::vector<std::string> Stop(bool succeeded = true) {
    findings = cl.TakeFinalFindings(succeeded);
    std::vector<std::string> names;
    names.reserve(findings.size());
    for (const Finding& finding : findings)
      names.push_back((finding.severity == Severity::kError ? "error[" : "warning[") +
                      finding.rule + "]");
    return names;
  }

  Simulator simulator;
  Disguise disguise{simulator};
  Checker cl;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::vector<Finding> findings;

 private:
  std::vector<std::function<void()>> releases_;
  std::vector<cl_command_queue> queues_;
  char pattern_ = 0;
};

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_CHECK_HOST_H_
