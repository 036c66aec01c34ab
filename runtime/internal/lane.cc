#include "clrig/runtime/internal/lane.h"

#include <string>

namespace clrig::internal {

Lane::~Lane() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_server_.notify_one();
  if (server_.joinable()) server_.join();
  if (Quietly([this] { queue_.Finish(); })) return;
  // After a failed clFinish, the commands may still be using the caller's memory.
  for (const Entry& entry : pending_) entry.commands->Outcome();
}

void Lane::WaitForRoom(size_t limit) {
  std::unique_lock lock(mutex_);
  while (pending_.size() - awaits_ >= limit) RetireOldest(lock);
}

void Lane::Add(std::shared_ptr<const PendingLaunch> launch) {
  const std::lock_guard lock(mutex_);
  pending_.push_back({std::move(launch)});
}

// A marker, because clFinish on another thread could also wait for later launches. A thread of our
// own, because drivers drop the callbacks of failed commands, and the future of std::async blocks
// in its destructor.
std::future<void> Lane::Await() {
  auto marker = std::make_shared<PendingLaunch>();
  marker->subject = "awaiting device " + std::to_string(device_index_);
  std::exception_ptr refusal;
  try {
    Event reached;
    queue_.Marker({.event = &reached});
    marker->steps.push_back({"clEnqueueMarkerWithWaitList", std::move(reached)});
    queue_.Flush();
  } catch (const Error&) {
    refusal = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  if (!server_.joinable()) server_ = std::thread(&Lane::ServeAwaits, this);
  pending_.push_back({std::move(marker), std::promise<void>(), refusal});
  ++awaits_;
  wake_server_.notify_one();
  return pending_.back().awaited->get_future();
}

void Lane::RetireOldest(std::unique_lock<std::mutex>& lock) {
  auto oldest = pending_.front().commands;
  lock.unlock();
  const std::exception_ptr outcome = oldest->Outcome();
  lock.lock();
  // Another thread may have dealt with it meanwhile.
  if (pending_.empty() || pending_.front().commands != oldest) return;
  if (outcome) oldest->DiscardResults();
  oldest.reset();
  if (!failure_) failure_ = outcome ? outcome : pending_.front().refusal;
  std::optional<std::promise<void>> awaited = std::move(pending_.front().awaited);
  pending_.pop_front();
  if (!awaited) return;
  --awaits_;
  if (failure_) {
    awaited->set_exception(std::exchange(failure_, nullptr));
  } else {
    awaited->set_value();
  }
}

void Lane::ServeAwaits() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_server_.wait(lock, [this] { return awaits_ > 0 || closing_; });
    if (awaits_ == 0) return;
    RetireOldest(lock);
  }
}

}  // namespace clrig::internal
