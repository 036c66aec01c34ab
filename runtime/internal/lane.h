// A device's queue in a BinaryRuntime, and the launches in it that nobody has awaited.

#ifndef CLRIG_RUNTIME_INTERNAL_LANE_H_
#define CLRIG_RUNTIME_INTERNAL_LANE_H_

#include <atomic>
#include <deque>
#include <exception>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "clrig/runtime/internal/launch.h"

namespace clrig::internal {

// Thread-safe.
class Lane {
 public:
  Lane(Queue queue, bool profiling) : queue_(std::move(queue)), profiling_(profiling) {}

  // Finishes the queue.
  ~Lane();

  const Queue& queue() const { return queue_; }
  bool profiling() const { return profiling_; }

  // Blocks until fewer than `limit` launches are pending.
  void WaitForRoom(size_t limit);

  void Add(std::shared_ptr<const PendingLaunch> launch);

  // Ready when the launches so far have ended. Carries the first failure among them.
  std::future<void> Await();

 private:
  struct Backlog {
    std::deque<std::shared_ptr<const PendingLaunch>> launches;
    std::exception_ptr failure;  // of a launch that has left `launches`
  };

  struct Waiter {
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  std::exception_ptr Finish(Backlog backlog) const;

  const Queue queue_;
  const bool profiling_;

  std::mutex mutex_;
  Backlog backlog_;            // guarded by mutex_
  std::list<Waiter> waiters_;  // guarded by mutex_
};

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_LANE_H_
