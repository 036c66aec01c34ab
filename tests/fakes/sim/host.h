// What most tests of the simulator start from.

#ifndef CLRIG_TESTS_FAKES_SIM_HOST_H_
#define CLRIG_TESTS_FAKES_SIM_HOST_H_

#include <string>
#include <utility>

#include <gmock/gmock.h>

#include "clrig/fakes/sim/simulator.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig::test {

struct Host {
  explicit Host(SimulatorOptions options = {}) : simulator(std::move(options)) {}

  template <class Body>
  Kernel Define(const std::string& name, Body body, KernelOptions options = {}) {
    simulator.DefineKernel(name, std::move(body), std::move(options));
    return {Build("kernel void " + name + "() {}"), name};
  }

  Program Build(const std::string& source, const std::string& options = "") const {
    Program program = Program::FromSource(context, source);
    program.Build({options});
    return program;
  }

  // What the simulator says about the refusal that makes `action` throw.
  template <class Action>
  std::string Refusal(const Action& action) const {
    try {
      action();
    } catch (const Error&) {
      return simulator.LastRefusal();
    }
    return "nothing was refused";
  }

  Simulator simulator;
  Device device = FindDevices(simulator).front();
  Context context{device};
  Queue queue{context, device, CL_QUEUE_PROFILING_ENABLE};
};

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_SIM_HOST_H_
