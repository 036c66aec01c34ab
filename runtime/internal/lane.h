// A device's queue in a BinaryRuntime, and the launches in it that are not known to have ended.

#ifndef CLRIG_RUNTIME_INTERNAL_LANE_H_
#define CLRIG_RUNTIME_INTERNAL_LANE_H_

#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "clrig/runtime/internal/launch.h"

namespace clrig::internal {

// Thread-safe.
class Lane {
 public:
  Lane(Queue queue, size_t device_index, bool profiling)
      : queue_(std::move(queue)), device_index_(device_index), profiling_(profiling) {}

  // Makes every future ready, and finishes the queue.
  ~Lane();

  const Queue& queue() const { return queue_; }
  bool profiling() const { return profiling_; }

  // Blocks until fewer than `limit` launches are pending.
  void WaitForRoom(size_t limit);

  void Add(std::shared_ptr<const PendingLaunch> launch);

  // Ready when the commands so far have ended. Carries the first failure since the last call.
  std::future<void> Await();

 private:
  // A launch, or the marker of an Await.
  struct Entry {
    std::shared_ptr<const PendingLaunch> commands;
    std::optional<std::promise<void>> awaited{};
    std::exception_ptr refusal{};  // of the marker
  };

  void RetireOldest(std::unique_lock<std::mutex>& lock);
  void ServeAwaits();

  const Queue queue_;
  const size_t device_index_;
  const bool profiling_;

  std::mutex mutex_;
  std::condition_variable wake_server_;
  std::deque<Entry> pending_;   // guarded by mutex_
  size_t awaits_ = 0;           // guarded by mutex_; the markers in pending_
  std::exception_ptr failure_;  // guarded by mutex_; for the next marker to report
  bool closing_ = false;        // guarded by mutex_
  std::thread server_;          // guarded by mutex_; started by the first Await
};

}  // namespace clrig::internal

#endif  // CLRIG_RUNTIME_INTERNAL_LANE_H_
