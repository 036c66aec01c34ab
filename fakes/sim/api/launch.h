// A launch with its arguments as they were when it was enqueued.

#ifndef CLRIG_FAKES_SIM_API_LAUNCH_H_
#define CLRIG_FAKES_SIM_API_LAUNCH_H_

#include <memory>
#include <vector>

#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/report/call_scope.h"

namespace clrig::internal::sim {

class VariableBlock;

// Its command keeps alive all that it points to.
struct Launch : engine::Launch {
  // How the program knows an argument's memory, if it has any.
  struct Binding {
    const void* handle = nullptr;
    report::Site created{};
  };

  std::vector<Binding> bindings;  // one for each argument
  engine::RunResult result{};     // once it has run

  // Its compute unit, if its kernel has streams.
  std::shared_ptr<const engine::ComputeUnit> stream_unit{};

  std::shared_ptr<VariableBlock> variables{};  // they outlast a program that is built again
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_LAUNCH_H_
