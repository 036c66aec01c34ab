// The tables that a program's calls pass through in a run: the stack, the run's own wrappers on
// both sides of it, and the simulator or a real driver.

#ifndef CLRIG_FAKES_ICD_INTERNAL_RUN_STACK_H_
#define CLRIG_FAKES_ICD_INTERNAL_RUN_STACK_H_

#include <memory>
#include <optional>
#include <vector>

#include "clrig/fakes/icd/finding_stream.h"
#include "clrig/fakes/icd/run_directory.h"
#include "clrig/fakes/stack/stack.h"
#include "clrig/runtime/api.h"
#include "fakes/icd/internal/handle_pages.h"

namespace clrig::internal::icd {

class RunStack {
 public:
  // `loader` answers unless the settings ask for the simulator. `inherited` is what a simulator
  // made before this process was forked. `run directory` and `loader` must last as long as the
  // process.
  RunStack(const Settings& settings, const RunDirectory& run_directory, Api& loader,
           HandlePages::Issued inherited);

  Api& top() const { return *top_; }

  // For calls that are not the program's.
  Api& bottom() const { return *bottom_; }

  // The process is in `exit`, and may make no further call.
  void AtExit();

  // Brings out what a test has left to be found. Not within a call.
  void AtEndOfTest();

 private:
  void Push(std::unique_ptr<Api> table);

  std::optional<FindingSender> findings_;
  std::unique_ptr<DeviceListener> listener_;
  std::vector<std::unique_ptr<Api>> tables_;
  std::optional<stack::Stack> stack_;
  Api* bottom_;
  Api* top_;
};

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_RUN_STACK_H_
