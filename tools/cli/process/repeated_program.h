// A program that is run many times, each time with the same input and the same files, and whose
// output is kept.

#ifndef CLRIG_TOOLS_CLI_PROCESS_REPEATED_PROGRAM_H_
#define CLRIG_TOOLS_CLI_PROCESS_REPEATED_PROGRAM_H_

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clrig/tools/cli/verb.h"
#include "tools/cli/files/file_search.h"
#include "tools/cli/files/written_files.h"
#include "tools/cli/process/one_run.h"
#include "tools/cli/process/processes.h"
#include "tools/cli/process/run_streams.h"

namespace clrig::internal::cli {

// What counts as a run's result.
struct ComparisonOptions {
  std::vector<Option> Declare();

  std::vector<std::string> compared{};  // as WrittenFiles takes them
  std::vector<std::string> ignored{};   // lines that hold one of these are not compared
};

// Thrown in a worker whose run was stopped before it could change a file.
struct NeedsToRunAlone {};

class RepeatedProgram {
 public:
  struct Capture {
    RunResult result{};
    std::string output{};
    std::string error{};
    WrittenFiles::Results files{};  // and inherited descriptors
  };

  RepeatedProgram(const std::vector<std::string>& command, ComparisonOptions options);

  // It sets the request's streams, and puts back the files that the run has changed. Only the first
  // run is `shown`: its output also goes to clrig's own. Throws as RunOnce and WrittenFiles do.
  Capture Run(const RunRequest& request, bool shown);

  // One more run, on the files that the first has made. Returns the names of those that it does not
  // write again.
  std::set<std::string> FindCaches(const RunRequest& request);

  // Notes and Unchecked tell of its first call.
  void DropIgnoredLines(std::map<std::string, std::string>& outputs);

  // After the last run. The files become what the first one made of them, if that was clean.
  void LeaveFiles(bool first_was_clean);

  // Whether the latest run has changed files, or may have.
  bool writes_files() const { return search_ || files_.has_changed_any(); }

  std::vector<std::string> Notes() const { return notes_.value_or(std::vector<std::string>()); }
  std::vector<Finding> Unchecked() const;

  // In a fork that makes runs beside others.
  void BecomeWorker();

  // Once the workers have ended.
  void ClearOrphans() const { orphanage_.Clear(); }

 private:
  void PuttingFilesBack(const std::function<void()>& work);
  Capture RunAndWatch(RunRequest request, bool shown);
  void Save(const FileChange& change);
  void SaveInherited(const RunStreams& streams);

  const InheritedStreams& inherited_ = InheritedStreams::Get();
  WrittenFiles files_;
  std::optional<FileSearch> search_;
  const std::vector<std::string> ignored_;
  const Orphanage orphanage_;
  std::set<std::string> blind_spots_;
  std::optional<std::vector<std::string>> notes_;
  bool ignores_all_ = false;
  bool first_has_results_ = false;
  bool is_worker_ = false;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_PROCESS_REPEATED_PROGRAM_H_
