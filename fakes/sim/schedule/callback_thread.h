// Runs the host's callbacks outside the lock, on a thread of their own, as drivers do.

#ifndef CLRIG_FAKES_SIM_SCHEDULE_CALLBACK_THREAD_H_
#define CLRIG_FAKES_SIM_SCHEDULE_CALLBACK_THREAD_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <thread>

#include "clrig/fakes/base/mutex.h"
#include "fakes/sim/objects/journal.h"

namespace clrig::internal::sim {

// Runs `function` with `mutex` unlocked. Returns what it threw.
template <class Function>
std::exception_ptr RunUnlocked(Mutex& mutex, const Function& function) CLRIG_REQUIRES(mutex) {
  const Unlock unlock(mutex);
  try {
    function();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

// The thread that caused a callback waits for it, which keeps a run repeatable. It gives up after
// `patience`, because the callback may need a lock that the host holds around its OpenCL call.
// Every member but Stop needs the mutex.
class CallbackThread {
 public:
  CallbackThread(Mutex& mutex, Journal& journal, std::chrono::milliseconds patience)
      : mutex_(mutex), journal_(journal), patience_(patience) {}

  // `callback` is destroyed under the lock, so it may own objects.
  void Post(std::function<void()> callback);

  // Lets what was posted run. May unlock.
  void Deliver();
  bool HasUndelivered() const { return undelivered_; }
  bool IsIdle() const { return !busy_ && posted_.empty(); }

  // Whether a thread is in Deliver, waiting for callbacks to return.
  bool IsAwaited() const { return waiters_ > 0; }

  // Runs what was posted, and drops what is posted later.
  void Stop();

 private:
  void Serve();

  Mutex& mutex_;
  Journal& journal_;

  // Guarded by mutex_.
  std::chrono::milliseconds patience_;
  int waiters_ = 0;
  std::deque<std::function<void()>> posted_;
  bool undelivered_ = false;
  bool busy_ = false;
  bool overdue_ = false;  // somebody gave up waiting, and the thread has not caught up since
  bool stopping_ = false;

  std::condition_variable_any changed_;
  std::thread thread_;  // started by the first callback
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_SCHEDULE_CALLBACK_THREAD_H_
