// A mutex whose use clang checks, in lint and in its own builds. Other compilers ignore the marks.

#ifndef CLRIG_FAKES_BASE_MUTEX_H_
#define CLRIG_FAKES_BASE_MUTEX_H_

#include <mutex>

#ifdef __clang__
#define CLRIG_LOCKING(mark) __attribute__((mark))
#else
#define CLRIG_LOCKING(mark)
#endif

#define CLRIG_GUARDED_BY(mutex) CLRIG_LOCKING(guarded_by(mutex))
#define CLRIG_REQUIRES(mutex) CLRIG_LOCKING(requires_capability(mutex))

// For code that holds a lock from one function to another, as the handlers of a fork do.
#define CLRIG_LOCKS_UNCHECKED CLRIG_LOCKING(no_thread_safety_analysis)

namespace clrig::internal {

// Its members have the standard's names, so that std::condition_variable_any can wait on it.
class CLRIG_LOCKING(capability("mutex")) Mutex {
 public:
  void lock() CLRIG_LOCKING(acquire_capability()) { mutex_.lock(); }
  void unlock() CLRIG_LOCKING(release_capability()) { mutex_.unlock(); }

  // Tells the compiler what it cannot see: that a lambda or an override is called under the lock.
  void IsHeld() const CLRIG_LOCKING(assert_capability(this)) {}

 private:
  std::mutex mutex_;
};

class CLRIG_LOCKING(scoped_lockable) Lock {
 public:
  explicit Lock(Mutex& mutex) CLRIG_LOCKING(acquire_capability(mutex)) : mutex_(mutex) {
    mutex.lock();
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() CLRIG_LOCKING(release_capability()) { mutex_.unlock(); }

 private:
  Mutex& mutex_;
};

// Lets go of a held mutex for its own lifetime.
class CLRIG_LOCKING(scoped_lockable) Unlock {
 public:
  explicit Unlock(Mutex& mutex) CLRIG_LOCKING(release_capability(mutex)) : mutex_(mutex) {
    mutex.unlock();
  }
  Unlock(const Unlock&) = delete;
  Unlock& operator=(const Unlock&) = delete;
  ~Unlock() CLRIG_LOCKING(release_capability()) { mutex_.lock(); }

 private:
  Mutex& mutex_;
};

template <class Function>
auto WithoutLock(Mutex& mutex, const Function& function) CLRIG_REQUIRES(mutex) {
  const Unlock unlock(mutex);
  return function();
}

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_MUTEX_H_
