#include "tools/cli/process/repeated_program.h"

#include <unistd.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "clrig/fakes/report/not_checked.h"
#include "tools/cli/files/file_paths.h"
#include "tools/cli/files/file_watch.h"
#include "tools/cli/output/reporter.h"

namespace clrig::internal::cli {
namespace {

std::string WithoutLines(std::string_view text, const std::vector<std::string>& marks) {
  std::string kept;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (std::ranges::none_of(marks, [line](const std::string& mark) {
          return line.find(mark) != std::string_view::npos;
        }))
      kept += line;
  }
  return kept;
}

}  // namespace

std::vector<Option> ComparisonOptions::Declare() {
  return {{.name = "--compare",
           .help = "The program must write results to this file or folder, even if it is a cache",
           .target = &compared,
           .value_name = "PATH"},
          {.name = "--ignore",
           .help = "Do not compare the lines of output that hold this text",
           .target = &ignored,
           .value_name = "TEXT"}};
}

RepeatedProgram::RepeatedProgram(const std::vector<std::string>& command, ComparisonOptions options)
    : files_(options.compared), ignored_(std::move(options.ignored)) {
  if (!FileWatch::IsAvailable()) search_.emplace(files_, command, options.compared);
  for (const std::string& script : FileStore::Abandoned()) {
    Say("warning: a clrig was killed while a run was changing files; `sh " + script +
        "` puts them back, and its folder can then be removed");
  }
}

void RepeatedProgram::PuttingFilesBack(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    orphanage_.Clear();
    files_.PutBack();
    throw;
  }
  files_.PutBack();
}

RepeatedProgram::Capture RepeatedProgram::Run(const RunRequest& request, bool shown) {
  Capture run;
  PuttingFilesBack([&] {
    run = RunAndWatch(request, shown);
    run.files = files_.Read();
    if (!shown) return;
    first_has_results_ = !run.files.empty();
    if (run.result.ending.Succeeded() && !run.result.ending.timed_out) files_.RememberOutcome();
  });
  return run;
}

std::set<std::string> RepeatedProgram::FindCaches(const RunRequest& request) {
  std::set<std::string> caches;
  PuttingFilesBack([&] {
    files_.StartFromOutcome();
    const Ending ending = RunAndWatch(request, /*shown=*/false).result.ending;
    if (ending.interruption != 0) throw Interruption{ending.interruption};
    if (ending.Succeeded()) caches = files_.Reused();
  });
  return caches;
}

RepeatedProgram::Capture RepeatedProgram::RunAndWatch(RunRequest request, bool shown) {
  RunStreams streams(input_, shown);
  std::string run_folder;
  FileWatch watch([&](const FileChange& change) {
    if (IsAtOrBelow(change.path, run_folder) || !files_.Guards(change.path)) return;
    if (is_worker_) throw NeedsToRunAlone();
    files_.Save(change);
  });
  request.program.streams = streams.ForProgram();
  if (!search_) request.program.before_exec = [&watch] { watch.Enter(); };
  request.program.awaited = [&] {
    std::vector<pollfd> awaited = streams.Awaited();
    awaited.push_back(watch.Awaited());
    return awaited;
  };
  request.on_start = [&run_folder](const std::string& folder) { run_folder = RealPath(folder); };
  request.on_tick = [&, own = request.on_tick] {
    watch.Serve();
    streams.Pump();
    if (own) own();
  };
  request.on_end = [this, own = request.on_end](const std::string& folder) {
    orphanage_.Clear();
    if (own) own(folder);
  };
  if (search_) search_->BeforeRun();
  RunResult result = RunOnce(request);
  if (search_) {
    search_->AfterRun();
  } else if (std::set<std::string> spots = watch.Finish(); !spots.empty()) {
    if (is_worker_) throw NeedsToRunAlone();
    blind_spots_.merge(spots);
  }
  // Nobody is asked to type what no run shows a prompt for.
  if (isatty(STDIN_FILENO) != 0) input_.Seal();
  auto [output, error] = std::move(streams).Finish();
  return {std::move(result), std::move(output), std::move(error)};
}

void RepeatedProgram::DropIgnoredLines(std::map<std::string, std::string>& outputs) const {
  if (ignored_.empty()) return;
  for (auto& [name, text] : outputs) text = WithoutLines(text, ignored_);
}

void RepeatedProgram::LeaveFiles(bool first_was_clean) {
  if (first_was_clean && files_.LeaveOutcome()) return;
  if (first_has_results_) {
    Say(std::string("note: the files that the program writes are left as they were") +
        (first_was_clean ? ", since one of them was changed meanwhile" : ""));
  }
}

std::vector<Finding> RepeatedProgram::Unchecked() const {
  std::vector<Finding> findings = files_.Unchecked();
  if (search_) findings.push_back(FileSearch::Unchecked());
  for (const std::string& spot : blind_spots_) {
    findings.push_back(report::NotChecked(
        "the program " + spot + ", so it may change files that are neither compared nor put back",
        "give it copies of the files that it changes"));
  }
  return findings;
}

void RepeatedProgram::BecomeWorker() {
  is_worker_ = true;
  input_.Seal();
  Orphanage::Adopt();
}

}  // namespace clrig::internal::cli
