#include "clrig/fakes/sim/simulator.h"
#include "clrig/tests/runtime/device/fixture.h"

namespace clrig::test {

Backend NewBackend() {
  const auto check_and_delete = [](Simulator* simulator) {
    for (const std::string& failure : simulator->TakeFailures()) ADD_FAILURE() << failure;
    delete simulator;
  };
  return {.api = std::shared_ptr<Simulator>(new Simulator({.devices = {Profile(), Profile()}}),
                                            check_and_delete),
          .config = {}};
}

}  // namespace clrig::test
