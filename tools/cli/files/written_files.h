// The files that a run changes. Each is saved just before its first change, and put back after the
// run, so that every run starts from the files as the user had them.

#ifndef CLRIG_TOOLS_CLI_FILES_WRITTEN_FILES_H_
#define CLRIG_TOOLS_CLI_FILES_WRITTEN_FILES_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"
#include "tools/cli/files/file_calls.h"
#include "tools/cli/files/file_roles.h"
#include "tools/cli/files/file_state.h"
#include "tools/cli/files/file_store.h"

namespace clrig::internal::cli {

// Members throw std::runtime_error if a file cannot be saved or put back. Read throws
// Interruption too.
class WrittenFiles {
 public:
  // A Digest of each, by the name that a user knows.
  using Results = std::map<std::string, std::string>;

  // `named` are results, wherever they lie.
  explicit WrittenFiles(const std::vector<std::string>& named);

  // Whether the path is the user's. clrig's own output is not.
  bool Guards(const std::string& path) const;

  // Before the change is made.
  void Save(const FileChange& change);

  // For a file that the run is found to have made, or changed, without a Save.
  void SaveAbsence(const std::string& path);
  void SaveLate(const std::string& path);

  // These follow a run, in this order, once its processes are gone. Only PutBack is needed.
  Results Read();
  void RememberOutcome();
  void PutBack();

  // Before a run: it starts from the files as they were at RememberOutcome. Then, before PutBack,
  // Reused names those that it has not written again, unless the user has called them results and
  // they lie where no cache does.
  void StartFromOutcome();
  std::set<std::string> Reused() const;

  // After the last run: makes the files as they were at RememberOutcome. If someone else has
  // changed one of them since, it does nothing, and returns that one's name.
  std::optional<std::string> LeaveOutcome();

  // Whether the latest run has changed any, or tried to.
  bool has_changed_any() const { return has_changed_any_; }

  std::vector<Finding> Unchecked() const;

 private:
  using Kind = FileChange::Kind;
  using Snapshot = FileState::Snapshot;

  struct Touched {
    FileState before;
    Kind kind;
    bool is_late = false;
  };

  static bool IsUnchanged(const std::string& path, const Touched& touched);
  bool IsOthersWork(const std::string& path, const Touched& touched);
  bool IsDue(const std::string& path, const Touched& touched);
  std::optional<std::string> TextOf(const std::string& path, const Touched& touched);
  std::string NameOf(const std::string& path) const;
  std::string ResultNameOf(const std::string& path) const;
  void Impose(const Snapshot& snapshot);

  const std::string current_folder_;
  std::map<std::string, std::string> unwritten_;  // real paths, and how the user named them
  const FileRoles roles_;
  std::set<FileIdentity> own_streams_;
  FileStore store_;

  std::map<std::string, Touched> touched_;    // by this run
  std::map<FileIdentity, FileState> linked_;  // those of them that have several names
  Snapshot earlier_;                          // whose copies may serve again
  Snapshot before_outcome_;
  Snapshot outcome_;

  std::map<std::string, size_t> kept_sizes_;  // the same in every run, so that Digests compare
  size_t kept_bytes_ = 0;
  std::set<std::string> shared_;
  bool has_changed_any_ = false;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_FILES_WRITTEN_FILES_H_
