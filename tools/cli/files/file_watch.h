// Holds a run's processes before each system call that may change a file, by seccomp's user
// notification. Unlike a preloaded library it sees static programs, and unlike ptrace it leaves
// debuggers and sanitizers alone. Reading a file costs nothing.

#ifndef CLRIG_TOOLS_CLI_FILES_FILE_WATCH_H_
#define CLRIG_TOOLS_CLI_FILES_FILE_WATCH_H_

#include <poll.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "clrig/fakes/base/file.h"
#include "tools/cli/files/file_calls.h"

namespace clrig::internal::cli {

class FileWatch {
 public:
  // If it throws, the change is not made, and each process that tries one is killed.
  using Listener = std::function<void(const FileChange&)>;

  // It needs Linux 5.5, and no other such watch above clrig.
  static bool IsAvailable();

  explicit FileWatch(Listener listener);

  // In the run's first process, just before exec. It makes only system calls, and exits on failure.
  void Enter() const;

  // What to wait for before Serve, which lets the waiting calls go on.
  pollfd Awaited() const;
  void Serve();

  // After the run. Throws what the listener has thrown. Returns what the run did that may have
  // hidden a change: "uses io_uring".
  std::set<std::string> Finish() const;

  // A signal ends a held call until Serve has taken it up, with EINTR unless its handler has
  // SA_RESTART. That shows only when a later call comes.
  bool has_lost_a_call() const { return has_lost_a_call_; }

 private:
  void ReceiveCalls();
  void ServeOne();

  const Listener listener_;
  File own_end_;  // of the socket by which `calls_` comes
  File run_end_;
  File calls_;
  std::optional<uint64_t> next_id_;
  bool has_lost_a_call_ = false;
  bool has_let_pass_ = false;
  std::exception_ptr refusal_;
  std::set<std::string> blind_spots_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_FILES_FILE_WATCH_H_
