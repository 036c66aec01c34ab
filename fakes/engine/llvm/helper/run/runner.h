// Runs work-groups on one thread.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_RUNNER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_RUNNER_H_

#include <atomic>
#include <csetjmp>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "fakes/engine/llvm/helper/machine.h"
#include "fakes/engine/llvm/helper/run/address_book.h"
#include "fakes/engine/llvm/helper/run/executable.h"
#include "fakes/engine/llvm/helper/run/inspector.h"
#include "fakes/engine/llvm/helper/run/objects.h"
#include "fakes/engine/llvm/helper/run/pages.h"

namespace clrig::internal::helper {

// Hands out a launch's work-groups, by their numbers, in rising order.
struct GroupQueue {
  uint64_t count = 0;
  uint64_t batch = 0;
  std::atomic<uint64_t> next = 0;
};

uint64_t GroupsOf(const LaunchRequest& request);

class alignas(64) Runner {
 public:
  // The one whose kernel is running on this thread.
  static Runner& Current();

  // All that it is given must last until the launch has ended. Throws std::runtime_error.
  void Begin(const LaunchRequest& request, const Plan& plan, const LoadedCode& code,
             std::span<const Object> objects);
  void Run(GroupQueue& groups);

  // Ends the launch from inside the kernel, whose frames have nothing to clean up.
  [[noreturn]] void GiveUp();

  std::span<const Object> objects() const { return objects_; }
  const Plan& plan() const { return *plan_; }
  Inspector& inspector() { return inspector_; }
  AddressBook& Addresses();
  std::string& printed() { return printed_; }
  uint64_t work() const { return state_->work; }

  // Changes with each work-group. Any thread may ask.
  uint64_t progress() const { return progress_.load(std::memory_order_relaxed); }

 private:
  void SetRange();
  void SetArguments();
  void RunGroups(uint64_t first, uint64_t end);
  void RunGroup();
  void RunDivergedGroup();

  template <class Action>
  void ForEachRow(const Action& action);

  const LaunchRequest* request_ = nullptr;
  const Plan* plan_ = nullptr;
  const LoadedCode* code_ = nullptr;
  State* state_ = nullptr;
  std::span<const Object> objects_;
  std::vector<std::byte*> starts_;  // of each argument's memory, local memory included
  bool has_addresses_ = false;

  Pages local_memory_;
  Pages frames_;
  std::vector<int32_t> next_phases_;
  Inspector inspector_;
  std::string printed_;
  std::jmp_buf way_out_{};
  std::atomic<uint64_t> progress_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_RUNNER_H_
