#include "clrig/fakes/engine/llvm/helper/worker_connection.h"

#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>

namespace clrig::internal::helper {
namespace {

// About what it costs to put a core to sleep and wake it again.
constexpr std::chrono::microseconds kSpinTime{50};

}  // namespace

bool WorkerConnection::Send(std::string_view message) {
  const bool fits = message.size() <= out_.bytes.size();
  out_.size = message.size();
  if (fits) message.copy(out_.bytes.data(), message.size());
  out_.sender_core.store(sched_getcpu(), std::memory_order_relaxed);
  if (out_.state.exchange(Mailbox::State::kFull) == Mailbox::State::kAwaited && !Ring())
    return false;
  return fits || Write(message);
}

bool WorkerConnection::Receive(std::string& message) {
  Spin();
  auto empty = Mailbox::State::kEmpty;
  char bell = 0;
  if (in_.state.compare_exchange_strong(empty, Mailbox::State::kAwaited) &&
      !Read(End::kInBell, &bell, 1))
    return false;
  const uint64_t size = in_.size;
  const bool fits = size <= in_.bytes.size();
  if (fits) message.assign(in_.bytes.data(), size);
  in_.state.store(Mailbox::State::kEmpty, std::memory_order_release);
  if (fits) return true;
  message.resize(size);
  return Read(End::kSocket, message.data(), size);
}

void WorkerConnection::Spin() const {
  // A peer on this core cannot answer while we spin.
  if (in_.sender_core.load(std::memory_order_relaxed) == sched_getcpu()) return;
  const auto end = std::chrono::steady_clock::now() + kSpinTime;
  while (in_.state.load(std::memory_order_relaxed) == Mailbox::State::kEmpty &&
         std::chrono::steady_clock::now() < end) {
  }
}

bool WorkerConnection::Ring() const {
  return TEMP_FAILURE_RETRY(write(descriptor_(End::kOutBell), "!", 1)) == 1;
}

bool WorkerConnection::Read(End end, char* bytes, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t received = read(descriptor_(end), bytes + done, size - done);
    if (received == 0 || (received < 0 && errno != EINTR)) return false;
    if (received > 0) done += static_cast<size_t>(received);
  }
  return true;
}

bool WorkerConnection::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(descriptor_(End::kSocket), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<size_t>(sent));
  }
  return true;
}

}  // namespace clrig::internal::helper
