#include "clrig/runtime/internal/lane.h"

namespace clrig::internal {

Lane::~Lane() {
  waiters_.clear();
  // After a failed clFinish, the commands may still be using the caller's memory.
  if (Quietly([this] { queue_.Finish(); })) return;
  for (const auto& launch : backlog_.launches) launch->Outcome();
}

void Lane::WaitForRoom(size_t limit) {
  std::unique_lock lock(mutex_);
  while (backlog_.launches.size() >= limit) {
    const auto oldest = backlog_.launches.front();
    lock.unlock();
    const std::exception_ptr failure = oldest->Outcome();
    lock.lock();
    // Another thread may have dealt with it meanwhile.
    if (backlog_.launches.empty() || backlog_.launches.front() != oldest) continue;
    backlog_.launches.pop_front();
    if (!backlog_.failure) backlog_.failure = failure;
  }
}

void Lane::Add(std::shared_ptr<const PendingLaunch> launch) {
  const std::lock_guard lock(mutex_);
  backlog_.launches.push_back(std::move(launch));
}

// Not std::async, whose future would block the caller in its destructor.
std::future<void> Lane::Await() {
  const std::lock_guard lock(mutex_);
  waiters_.remove_if([](const Waiter& waiter) { return waiter.done.load(); });
  std::promise<void> promise;
  std::future<void> future = promise.get_future();
  Waiter& waiter = waiters_.emplace_back();
  waiter.thread =
      std::jthread([this, &waiter, promise = std::move(promise), backlog = backlog_]() mutable {
        const std::exception_ptr failure = Finish(std::move(backlog));
        if (failure) {
          promise.set_exception(failure);
        } else {
          promise.set_value();
        }
        waiter.done = true;
      });
  backlog_ = {};
  return future;
}

std::exception_ptr Lane::Finish(Backlog backlog) const {
  for (const auto& launch : backlog.launches) {
    const std::exception_ptr failure = launch->Outcome();
    if (!backlog.failure) backlog.failure = failure;
  }
  backlog.launches.clear();
  try {
    queue_.Finish();
  } catch (...) {
    if (!backlog.failure) backlog.failure = std::current_exception();
  }
  return backlog.failure;
}

}  // namespace clrig::internal
