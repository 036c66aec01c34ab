// Messages between two processes that take turns. They pass through shared memory, and a socket
// carries what is too long. A byte in a pipe, the bell, wakes a peer that has gone to sleep, at
// half the cost of one in the socket. Both tell when the peer has died.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WORKER_CONNECTION_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WORKER_CONNECTION_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "clrig/fakes/engine/llvm/helper/protocol.h"

namespace clrig::internal::helper {

// The helper's ends of the bells.
inline constexpr int kRequestBellFile = kMemoryFile + 1;
inline constexpr int kReplyBellFile = kMemoryFile + 2;

struct alignas(64) Mailbox {
  enum class State : uint32_t { kEmpty, kAwaited, kFull };

  std::atomic<State> state;
  std::atomic<int> sender_core;
  uint64_t size;
  std::array<char, size_t{32} << 10> bytes;
};

// The contents of kControlFile, which starts as zeros.
struct Control {
  Mailbox requests;
  Mailbox replies;
  Fault fault;
};

// Owns nothing. Not thread-safe.
class WorkerConnection {
 public:
  enum class End { kSocket, kInBell, kOutBell };

  // `descriptor` is asked before each system call, and answers -1 for one that is gone.
  WorkerConnection(Mailbox& in, Mailbox& out, std::function<int(End)> descriptor)
      : in_(in), out_(out), descriptor_(std::move(descriptor)) {}

  // Each returns false if the peer has gone.
  bool Send(std::string_view message);
  bool Receive(std::string& message);

  // Whether the peer has yet to pick up the latest message.
  bool IsUnread() const { return out_.state == Mailbox::State::kFull; }

 private:
  void Spin() const;
  bool Ring() const;
  bool Read(End end, char* bytes, size_t size) const;
  bool Write(std::string_view bytes) const;

  Mailbox& in_;
  Mailbox& out_;
  std::function<int(End)> descriptor_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WORKER_CONNECTION_H_
