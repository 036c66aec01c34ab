#include "tools/cli/process/group_witness.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <string>
#include <utility>

namespace clrig::internal::cli {

// It runs another program, since a fork would also get what `pkill clrig` sends.
GroupWitness::GroupWitness() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  lifeline_ = File(ends[0]);
  const File far_end(ends[1]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, far_end.get(), stream);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  std::string name = "cat";
  const std::array<char*, 2> words = {name.data(), nullptr};
  const std::array<char*, 1> environment{};
  for (const char* const path : {"/bin/cat", "cat"}) {
    if (posix_spawnp(&process_, path, &actions, nullptr, words.data(), environment.data()) == 0)
      break;
    process_ = 0;
  }
  posix_spawn_file_actions_destroy(&actions);
}

GroupWitness::~GroupWitness() {
  if (process_ == 0 || waitpid(process_, nullptr, WNOHANG) != 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

uint64_t GroupWitness::Pending() const {
  std::ifstream status("/proc/" + std::to_string(process_) + "/status");
  uint64_t bits = 0;
  for (std::string word; status >> word;) {
    if (word == "ShdPnd:" && status >> std::hex >> bits) break;
  }
  return bits;
}

bool GroupWitness::HasSeen(int signal) const { return ((Pending() >> (signal - 1)) & 1U) != 0; }

bool GroupWitness::IsFresh() const {
  return std::chrono::steady_clock::now() - last_taken_ < std::chrono::milliseconds(50);
}

sigset_t GroupWitness::Take() {
  last_taken_ = std::chrono::steady_clock::now();
  sigset_t seen;
  sigemptyset(&seen);
  if (Pending() == 0) return seen;
  // Only a new process forgets them. It starts before the old one is read, so none is missed.
  GroupWitness other;
  std::swap(process_, other.process_);
  std::swap(lifeline_, other.lifeline_);
  uint64_t bits = other.Pending();
  for (int signal = 1; bits != 0; ++signal, bits >>= 1U) {
    if ((bits & 1U) != 0) sigaddset(&seen, signal);
  }
  return seen;
}

}  // namespace clrig::internal::cli
