// One way to make OpenCL fail. Give it to a FaultInjector or to Rig::Inject.
//
//   Fault::Nth("clCreateBuffer", 3)                       // the third allocation
//   Fault::From("clFinish", 2).WithCode(CL_OUT_OF_HOST_MEMORY)
//   Fault::Nth("clEnqueueNDRangeKernel", 1).Late()        // accepted, and then its event fails
//   Fault::When("clCreateBuffer", IsLarge)                // bool IsLarge(const ApiCall&)

#ifndef CLRIG_FAKES_FAULTS_FAULT_H_
#define CLRIG_FAKES_FAULTS_FAULT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "clrig/runtime/opencl.h"

namespace clrig {
namespace internal::faults {

struct Spec;

struct ErasedArgument {
  const std::type_info* type;
  const void* value;
};

}  // namespace internal::faults

// A call that is about to be made. It is valid only while a predicate runs.
class ApiCall {
 public:
  ApiCall(std::string_view function, uint64_t number,
          std::span<const internal::faults::ErasedArgument> arguments)
      : function_(function), number_(number), arguments_(arguments) {}

  std::string_view function() const { return function_; }

  // Among those that the fault is about, from 1.
  uint64_t number() const { return number_; }

  // `index` counts from 0. Throws std::invalid_argument unless T is that parameter's type.
  template <class T>
  T Argument(size_t index) const {
    return *static_cast<const T*>(Find(index, typeid(T)));
  }

 private:
  const void* Find(size_t index, const std::type_info& type) const;

  std::string_view function_;
  uint64_t number_;
  std::span<const internal::faults::ErasedArgument> arguments_;
};

// A value. Each member throws std::invalid_argument for what makes no sense, and says why.
class Fault {
 public:
  // Calls count from 1. `function` is an entry point's name, or "any" for every call that can run
  // out of resources, retains and releases apart.
  static Fault Nth(std::string_view function, uint64_t number);
  static Fault From(std::string_view function, uint64_t number);

  // The predicate runs on the caller's thread.
  static Fault When(std::string_view function, std::function<bool(const ApiCall&)> predicate);

  // A machine without a driver, and a platform without a device.
  static Fault NoPlatform();
  static Fault NoDevice();

  // What `--fail` takes; docs/faults.md has the syntax.
  static Fault Parse(std::string_view text);

  // Any negative number. The default is one that the specification gives for the function.
  Fault WithCode(cl_int code) const;

  // The rest need a Simulator. The call is passed on, and the device fails.

  // The command ends with the code in place of running. Its dependants fail, and the context's
  // callback is told.
  Fault Late() const;

  // The command stays CL_RUNNING until SimulatorOptions::kernel_time_limit, and then fails.
  Fault Hanging() const;

  // Just before the call. Pending commands fail, and calls on the device's contexts return
  // CL_OUT_OF_RESOURCES. CL_DEVICE_AVAILABLE is false until the devices are listed again.
  Fault LosingTheDevice() const;

  // The memory object is made, but the first command that uses it is refused. With From, every one
  // is.
  Fault AtFirstUse() const;

  // The log of a build that fails, which is what a build does on a Simulator unless it has a code.
  Fault WithLog(std::string log) const;

  // Parse reads it, unless there is a predicate. It leaves out a log.
  std::string ToString() const;

 private:
  friend const internal::faults::Spec& SpecOf(const Fault& fault) { return *fault.spec_; }

  explicit Fault(internal::faults::Spec spec);

  std::shared_ptr<const internal::faults::Spec> spec_;
};

// Where several faults apply to a call, the first does.
using FaultPlan = std::vector<Fault>;

}  // namespace clrig

#endif  // CLRIG_FAKES_FAULTS_FAULT_H_
