// Runs work-groups on one thread.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_RUNNER_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_RUNNER_H_

#include <atomic>
#include <csetjmp>
#include <cstdint>
#include <string>
#include <vector>

#include "fakes/engine/llvm/helper/machine.h"
#include "fakes/engine/llvm/helper/run/executable.h"
#include "fakes/engine/llvm/helper/run/objects.h"
#include "fakes/engine/llvm/helper/run/order.h"
#include "fakes/engine/llvm/helper/run/pages.h"
#include "fakes/engine/llvm/helper/run/work_group.h"
#include "fakes/engine/llvm/helper/watch/address_book.h"
#include "fakes/engine/llvm/helper/watch/inspector.h"

namespace clrig::internal::helper {

// Hands out a launch's work-groups, by their positions in its order.
struct GroupQueue {
  Order order;
  uint64_t batch = 0;
  std::atomic<uint64_t> next = 0;
};

uint64_t GroupsOf(const LaunchRequest& request);

// A kernel that may wait for another work-item keeps the rising one, in which real devices start.
inline uint64_t OrderOf(const LaunchRequest& request, const Plan& plan) {
  return plan.manner.may_spin ? kRisingOrder : request.order;
}

class alignas(64) Runner {
 public:
  // The one whose kernel is running on this thread.
  static Runner& Current();
  static Runner* IfRunning();
  void MakeCurrent();

  // All that it is given must last until the launch has ended. Throws std::runtime_error.
  void Begin(const Scene& scene, const LoadedCode& code, GlobalWatch& watch, size_t thread,
             size_t threads);
  void Run(GroupQueue& groups);

  // Ends the launch from inside the kernel, whose frames have nothing to clean up.
  [[noreturn]] void GiveUp();

  const Scene& scene() const { return scene_; }
  GlobalWatch& watch() { return *watch_; }
  Inspector& inspector() { return inspector_; }
  AddressBook& Addresses();
  AddressSpace SpaceAt(uint64_t address) const;
  bool MayPrint() const;
  std::string& printed() { return printed_; }
  uint64_t work() const { return scene_.state->work; }

  // Changes with each work-group. Any thread may ask.
  uint64_t progress() const { return progress_.load(std::memory_order_relaxed); }

 private:
  void SetRange();
  void SetArguments();
  void RunGroups(const Order& order, uint64_t first, uint64_t end);

  Scene scene_;
  const LoadedCode* code_ = nullptr;
  GlobalWatch* watch_ = nullptr;
  std::vector<std::byte*> starts_;  // of each argument's memory, local memory included
  bool has_addresses_ = false;
  uintptr_t stack_top_ = 0;

  LocalMemory local_memory_;
  Pages frames_;
  std::vector<int32_t> next_phases_;
  std::vector<Share> shares_;
  Inspector inspector_{scene_, local_memory_};
  WorkGroup group_{scene_, inspector_};
  std::string printed_;
  std::jmp_buf way_out_{};
  std::atomic<uint64_t> progress_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_RUNNER_H_
