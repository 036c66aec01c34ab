// Threads that share the work-groups of a launch with the one that serves it.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_CREW_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_CREW_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>

namespace clrig::internal::helper {

// Lives as long as the process.
class Crew {
 public:
  explicit Crew(size_t size);

  // Calls `job` with each number below `count`, each on its own thread, and 0 on the caller's.
  void Run(size_t count, const std::function<void(size_t)>& job);

 private:
  [[noreturn]] void Serve(size_t number);

  std::mutex mutex_;
  std::condition_variable has_job_;
  std::condition_variable is_done_;
  const std::function<void(size_t)>* job_ = nullptr;
  size_t count_ = 0;
  size_t busy_ = 0;
  uint64_t round_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_RUN_CREW_H_
