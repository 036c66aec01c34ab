#include "fakes/sim/schedule/callback_thread.h"

#include <utility>

#include "clrig/fakes/base/own_thread.h"
#include "fakes/sim/watch/launch_findings.h"

namespace clrig::internal::sim {

void CallbackThread::Post(std::function<void()> callback) {
  if (stopping_) return;
  posted_.push_back(std::move(callback));
  undelivered_ = true;
}

void CallbackThread::Deliver() {
  if (!std::exchange(undelivered_, false)) return;
  if (!thread_.joinable()) thread_ = std::thread([this] { Serve(); });
  changed_.notify_all();
  if (overdue_ || std::this_thread::get_id() == thread_.get_id()) return;

  ++waiters_;
  // The time that the thread takes to wake up on a busy machine does not count.
  changed_.wait(mutex_, [this] { return busy_ || posted_.empty(); });
  const bool returned = changed_.wait_for(mutex_, patience_, [this] { return !busy_; });
  --waiters_;
  if (returned) return;
  overdue_ = true;
  journal_.NotePauseRanOut();
  // A host that holds such a lock around every call must not pay in full every time.
  patience_ /= 2;
}

void CallbackThread::Serve() {
  const OwnThread own;
  const Lock lock(mutex_);
  while (true) {
    changed_.wait(mutex_, [this] { return stopping_ || !posted_.empty(); });
    if (posted_.empty()) return;
    busy_ = true;
    changed_.notify_all();
    while (!posted_.empty()) {
      const std::function<void()> callback = std::move(posted_.front());
      posted_.pop_front();
      if (const auto exception = RunUnlocked(mutex_, callback))
        ReportCallbackThrew(journal_, {}, exception);
    }
    busy_ = overdue_ = undelivered_ = false;
    changed_.notify_all();
  }
}

void CallbackThread::Stop() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

}  // namespace clrig::internal::sim
