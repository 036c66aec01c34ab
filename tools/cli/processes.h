// The processes of repeated runs, beyond each run's first. All need a process with one thread.

#ifndef CLRIG_TOOLS_CLI_PROCESSES_H_
#define CLRIG_TOOLS_CLI_PROCESSES_H_

#include <sys/types.h>

#include <set>
#include <string>

namespace clrig::internal::cli {

// Thrown when clrig has been asked to end.
struct Interruption {
  int signal;
};

// For signals that came while no program was running. They must be blocked.
void ThrowIfInterrupted();

// By any process that clrig may look at. The paths have no links in them.
std::set<std::string> FilesOpenForWriting();

// Adopts what a run leaves behind, so that it can neither disturb the next nor outlive clrig.
class Orphanage {
 public:
  Orphanage();
  Orphanage(const Orphanage&) = delete;
  Orphanage& operator=(const Orphanage&) = delete;
  ~Orphanage() { Clear(); }

  // A fork must ask for its own.
  static void Adopt();

  // Kills them.
  void Clear() const;

 private:
  const std::set<pid_t> inherited_;  // from the shell that became clrig
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESSES_H_
