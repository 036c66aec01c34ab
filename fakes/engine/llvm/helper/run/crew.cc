#include "fakes/engine/llvm/helper/run/crew.h"

#include <thread>

#include "fakes/engine/llvm/helper/faults.h"

namespace clrig::internal::helper {

Crew::Crew(size_t size) {
  for (size_t number = 1; number < size; ++number) std::thread(&Crew::Serve, this, number).detach();
}

void Crew::Run(size_t count, const std::function<void(size_t)>& job) {
  if (count == 1) return job(0);
  std::unique_lock lock(mutex_);
  job_ = &job;
  count_ = count;
  busy_ = count - 1;
  ++round_;
  has_job_.notify_all();
  lock.unlock();
  job(0);
  lock.lock();
  is_done_.wait(lock, [this] { return busy_ == 0; });
}

void Crew::Serve(size_t number) {
  AddSpareStack();
  std::unique_lock lock(mutex_);
  for (uint64_t served = 0;;) {
    has_job_.wait(lock, [&] { return round_ != served; });
    served = round_;
    if (number >= count_) continue;
    lock.unlock();
    (*job_)(number);
    lock.lock();
    if (--busy_ == 0) is_done_.notify_one();
  }
}

}  // namespace clrig::internal::helper
