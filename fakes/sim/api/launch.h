// A launch with its arguments as they were when it was enqueued.

#ifndef CLRIG_FAKES_SIM_API_LAUNCH_H_
#define CLRIG_FAKES_SIM_API_LAUNCH_H_

#include <memory>
#include <span>
#include <vector>

#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/engine/storage.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/sim/history.h"

namespace clrig::internal::sim {

// Its command keeps alive all that it points to.
struct Launch {
  // The memory object or the whole SVM allocation behind an argument, if there is one.
  struct Binding {
    std::span<std::byte> bytes{};
    const void* handle = nullptr;
    report::Site created{};
    bool read_only = false;
    engine::Storage* guarded =
        nullptr;  // if the argument may be written, and ends where its storage does
  };

  // Runs outside the lock. Throws if the kernel fails.
  void Run();

  // Nothing says what a kernel does with the SVM that it reaches through pointers.
  bool MayWrite(size_t argument) const {
    return argument >= code->parameters.size() || code->parameters[argument].may_write;
  }

  std::shared_ptr<const engine::KernelCode> code;
  NDRange range;
  engine::Poison* poison;
  const std::vector<ArgumentRecord>* records;  // one for each parameter
  std::vector<engine::Argument> arguments;
  std::vector<Binding> bindings;  // one for each argument
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_API_LAUNCH_H_
