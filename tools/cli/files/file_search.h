// Where no FileWatch is available, the files that a run changes must be found by looking.

#ifndef CLRIG_TOOLS_CLI_FILES_FILE_SEARCH_H_
#define CLRIG_TOOLS_CLI_FILES_FILE_SEARCH_H_

#include <ctime>
#include <set>
#include <string>
#include <vector>

#include "clrig/fakes/report/finding.h"
#include "tools/cli/files/written_files.h"

namespace clrig::internal::cli {

// It guards all at or below `named`. From the first run's end on, it also guards what has changed
// during that run, below the current folder or where an argument leads.
class FileSearch {
 public:
  // What it cannot do.
  static Finding Unchecked();

  FileSearch(WrittenFiles& files, const std::vector<std::string>& command,
             const std::vector<std::string>& named);

  void BeforeRun();
  void AfterRun();

 private:
  std::vector<std::string> Guarded() const;
  void FindChanged();

  WrittenFiles& files_;
  std::set<std::string> roots_;
  std::set<std::string> places_;  // to look at after the first run
  timespec start_{};
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_FILES_FILE_SEARCH_H_
