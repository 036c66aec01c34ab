#include "clrig/runtime/transfer.h"

namespace clrig {

Transfer& Transfer::operator=(Transfer&& other) noexcept {
  Transfer replaced(std::move(other));
  std::swap(event_, replaced.event_);
  std::swap(ended_, replaced.ended_);
  return *this;
}

Transfer::~Transfer() {
  if (!event_ || ended_) return;
  internal::Quietly([this] { Wait(); });
  if (!ended_) internal::FinishQueueOf(event_);
}

void Transfer::Wait() {
  if (!event_) return;
  try {
    event_.Wait();
    ended_ = true;
  } catch (const Error& error) {
    ended_ = error.code() == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    throw;
  }
}

void internal::FinishQueueOf(const Event& event) noexcept {
  Quietly([&] { event.api().clFinish(event.Info<CL_EVENT_COMMAND_QUEUE>()); });
}

}  // namespace clrig
