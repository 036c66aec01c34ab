// A non-blocking transfer that holds its scope open until the host memory is free again.
//
//   std::vector<float> result(size);
//   clrig::Transfer read = queue.ReadAsync(buffer, result);
//   DoOtherWork();  // if this throws, ~Transfer waits before `result` is destroyed
//   read.Wait();

#ifndef CLRIG_RUNTIME_TRANSFER_H_
#define CLRIG_RUNTIME_TRANSFER_H_

#include <utility>

#include "clrig/runtime/event.h"

namespace clrig {

// Only one thread at a time may use a transfer; its event can be shared.
class [[nodiscard]] Transfer {
 public:
  Transfer() = default;
  explicit Transfer(Event event) : event_(std::move(event)) {}

  Transfer(Transfer&& other) noexcept = default;
  Transfer& operator=(Transfer&& other) noexcept;

  // Waits. Only Wait reports a failure.
  ~Transfer();

  // Blocks until the transfer has ended, and throws if it failed.
  void Wait();

  // For wait lists. It stays valid after Wait.
  const Event& event() const { return event_; }

  // Gives up the guard: keeping the host memory alive becomes the caller's job.
  [[nodiscard]] Event Detach() { return std::move(event_); }

 private:
  Event event_;
  bool ended_ = false;
};

namespace internal {

// For when a wait has itself failed, and the device may still be using host memory.
void FinishQueueOf(const Event& event) noexcept;

}  // namespace internal
}  // namespace clrig

#endif  // CLRIG_RUNTIME_TRANSFER_H_
