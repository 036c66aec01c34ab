// The processes of an exploration, beyond each run's first. All need a process with one thread.

#ifndef CLRIG_TOOLS_CLI_EXPLORE_PROCESSES_H_
#define CLRIG_TOOLS_CLI_EXPLORE_PROCESSES_H_

#include <sys/types.h>

#include <cstddef>
#include <functional>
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

// By any process that clrig may look at. The paths have no links in them.
std::set<std::string> FilesOpenForWriting();

// Adopts what a run leaves behind, so that it can neither disturb the next nor outlive clrig.
class Orphanage {
 public:
  Orphanage();
  Orphanage(const Orphanage&) = delete;
  Orphanage& operator=(const Orphanage&) = delete;
  ~Orphanage() { Clear(); }

  // Kills them.
  void Clear() const;

 private:
  const std::set<pid_t> inherited_;  // from the shell that became clrig
};

// Asks `question` of each index below `count`, in processes of their own, `jobs` at a time. One
// that throws or dies counts as true. Throws Interruption once all have ended.
std::vector<bool> AskInParallel(size_t count, size_t jobs,
                                const std::function<bool(size_t)>& question);

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_EXPLORE_PROCESSES_H_
