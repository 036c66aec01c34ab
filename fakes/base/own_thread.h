// Tells clrig's threads from the program's.

#ifndef CLRIG_FAKES_BASE_OWN_THREAD_H_
#define CLRIG_FAKES_BASE_OWN_THREAD_H_

#include <sys/types.h>

#include <atomic>

namespace clrig::internal {

// Marks the thread that holds it. A thread's name would not do, since its children inherit that.
class OwnThread {
 public:
  OwnThread();
  OwnThread(const OwnThread&) = delete;
  OwnThread& operator=(const OwnThread&) = delete;
  ~OwnThread();

  static bool Is(pid_t thread);

 private:
  std::atomic<pid_t>* slot_ = nullptr;  // null if there was no room, so it passes for the program's
};

}  // namespace clrig::internal

#endif  // CLRIG_FAKES_BASE_OWN_THREAD_H_
