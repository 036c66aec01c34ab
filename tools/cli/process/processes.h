// The processes of runs, beyond each run's first. All need a process with one thread.

#ifndef CLRIG_TOOLS_CLI_PROCESS_PROCESSES_H_
#define CLRIG_TOOLS_CLI_PROCESS_PROCESSES_H_

#include <sys/types.h>

#include <set>
#include <string>
#include <vector>

namespace clrig::internal::cli {

// Thrown when clrig has been asked to end.
struct Interruption {
  int signal;
};

// For signals that came while no program was running. They must be blocked.
void ThrowIfInterrupted();

// By any other process that clrig may look at. The paths have no links in them.
std::set<std::string> FilesOpenForWriting();

// All processes that descend from this one from now on. Each becomes its child on losing its
// parent, whatever its group or session.
class Offspring {
 public:
  Offspring();

  // The names of those that are children by now, without clrig's engines.
  std::vector<std::string> Running() const;

  void Kill() const;

 private:
  std::set<pid_t> inherited_;  // from the shell that became clrig
};

// Adopts what a run leaves behind, so that it can neither disturb the next nor outlive clrig.
class Orphanage {
 public:
  Orphanage() = default;
  Orphanage(const Orphanage&) = delete;
  Orphanage& operator=(const Orphanage&) = delete;
  ~Orphanage() { Clear(); }

  // A fork must ask for its own.
  static void Adopt();

  // Kills them.
  void Clear() const { offspring_.Kill(); }

 private:
  Offspring offspring_;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_PROCESSES_H_
