// Ends the process when a launch has taken too long.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_WATCHDOG_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_WATCHDOG_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>

namespace clrig::internal::helper {

// Lives as long as the process.
class Watchdog {
 public:
  struct Launch {
    bool is_checked = false;
    bool has_rivals = false;                    // `restrict` arguments that overlap
    std::function<bool()> would_use_vectors{};  // without its checks; it may compile
  };

  // A time limit of zero is none. `progress` changes with each work-group.
  Watchdog(std::chrono::milliseconds time_limit, std::function<uint64_t()> progress);

  void Begin(Launch launch);
  void End();

 private:
  [[noreturn]] void Watch(std::chrono::milliseconds time_limit);
  bool IsOverdue(std::chrono::milliseconds time_limit, std::chrono::milliseconds in_launch,
                 std::chrono::milliseconds in_group) const;

  const std::function<uint64_t()> progress_;

  // A launch cannot end while the watching thread holds it.
  std::mutex mutex_;
  uint64_t launches_ = 0;  // odd while one runs
  Launch launch_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_WATCHDOG_H_
