// A fixture for tests of results, which rely on the specification alone. On the simulator every
// check is on, so a false finding fails the test too.

#ifndef CLRIG_TESTS_FAKES_ENGINE_LLVM_FORMATS_DEVICE_H_
#define CLRIG_TESTS_FAKES_ENGINE_LLVM_FORMATS_DEVICE_H_

#include <string>

#include "clrig/fakes/gtest/fixture.h"
#include "clrig/runtime/platform.h"
#include "clrig/runtime/queue.h"

namespace clrig::test {

class FullDeviceTest : public RigTest {
 protected:
  SimulatorOptions Options() const override { return {.devices = {Profile::BuiltIn("full")}}; }

  void SetUp() override {
    RigTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    device = FindDevices(api()).front();
    context = Context(device);
    queue = Queue(context, device);
  }

  // Its kernel "k".
  Kernel Build(const std::string& source, const std::string& options = "") const {
    const auto program = Program::FromSource(context, source);
    program.Build({options});
    return {program, "k"};
  }

 public:
  Device device;
  Context context;
  Queue queue;
};

}  // namespace clrig::test

#endif  // CLRIG_TESTS_FAKES_ENGINE_LLVM_FORMATS_DEVICE_H_
