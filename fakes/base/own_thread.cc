#include "clrig/fakes/base/own_thread.h"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace clrig::internal {
namespace {

constinit std::array<std::atomic<pid_t>, 256> slots{};

}  // namespace

OwnThread::OwnThread() {
  for (std::atomic<pid_t>& slot : slots) {
    pid_t free = 0;
    if (!slot.compare_exchange_strong(free, gettid())) continue;
    slot_ = &slot;
    return;
  }
}

OwnThread::~OwnThread() {
  if (slot_ != nullptr) *slot_ = 0;
}

bool OwnThread::Is(pid_t thread) {
  return std::ranges::any_of(slots,
                             [thread](const std::atomic<pid_t>& slot) { return slot == thread; });
}

}  // namespace clrig::internal
