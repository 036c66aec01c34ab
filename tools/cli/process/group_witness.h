// Tells a signal to the whole process group, which the program has had too, from one to clrig
// alone. Linux does not say which it was, so an idle process stands in the group and collects them.

#ifndef CLRIG_TOOLS_CLI_PROCESS_GROUP_WITNESS_H_
#define CLRIG_TOOLS_CLI_PROCESS_GROUP_WITNESS_H_

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <cstdint>

#include "clrig/fakes/base/file.h"

namespace clrig::internal::cli {

// All signals must be blocked while it lives. If it cannot start, it sees none.
class GroupWitness {
 public:
  GroupWitness();
  GroupWitness(const GroupWitness&) = delete;
  GroupWitness& operator=(const GroupWitness&) = delete;
  ~GroupWitness();

  bool HasSeen(int signal) const;

  // Those that have come since the last call.
  sigset_t Take();

  // False if Take is due, to forget any signal that was sent to the witness alone.
  bool IsFresh() const;

 private:
  // A bit for each signal, from 1 up.
  uint64_t Pending() const;

  std::chrono::steady_clock::time_point last_taken_;
  pid_t process_ = 0;
  File lifeline_;  // the process ends when this closes
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_GROUP_WITNESS_H_
