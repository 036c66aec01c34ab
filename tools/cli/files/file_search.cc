#include "tools/cli/files/file_search.h"

#include <unistd.h>

#include <span>
#include <tuple>
#include <utility>

#include "clrig/fakes/report/not_checked.h"
#include "tools/cli/files/file_paths.h"
#include "tools/cli/process/processes.h"

namespace clrig::internal::cli {

Finding FileSearch::Unchecked() {
  return report::NotChecked(
      "this system does not let clrig watch which files the program changes\n"
      "only those at --compare are saved before the first run, and only those that it changes in "
      "this folder or at an argument after it; others are neither compared nor put back",
      "name the program's files with --compare, or allow seccomp's user notification, which needs "
      "Linux 5.5");
}

FileSearch::FileSearch(WrittenFiles& files, const std::vector<std::string>& command,
                       const std::vector<std::string>& named)
    : files_(files), places_{RealPath(".")} {
  for (const std::string& path : named) roots_.insert(RealPath(path));
  for (const std::string& argument : std::span(command).subspan(1))
    places_.insert(RealPath(argument.substr(argument.find('=') + 1)));
}

std::vector<std::string> FileSearch::Guarded() const {
  std::vector<std::string> paths;
  for (const std::string& root : roots_) {
    for (std::string& path : PathsAtOrBelow(root)) {
      if (files_.Guards(path)) paths.push_back(std::move(path));
    }
  }
  return paths;
}

void FileSearch::BeforeRun() {
  for (const std::string& path : Guarded()) files_.Save({path, FileChange::Kind::kName});
  clock_gettime(CLOCK_REALTIME_COARSE, &start_);  // as files' times are
}

void FileSearch::AfterRun() {
  for (const std::string& path : Guarded()) files_.SaveAbsence(path);
  if (!places_.empty()) FindChanged();
}

// A file that is still open for writing is another program's.
void FileSearch::FindChanged() {
  const std::set<std::string> still_open = FilesOpenForWriting();
  for (const std::string& place : std::exchange(places_, {})) {
    for (const std::string& path : PathsAtOrBelow(place)) {
      FileStatus status{};
      if (lstat(path.c_str(), &status) != 0 || status.type() != S_IFREG ||
          std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) <
              std::tie(start_.tv_sec, start_.tv_nsec) ||
          status.st_uid != geteuid() || still_open.contains(path) || !files_.Guards(path))
        continue;
      files_.SaveLate(path);
      roots_.insert(path);
    }
  }
}

}  // namespace clrig::internal::cli
