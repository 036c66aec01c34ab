#include "tools/cli/process/repeated_program.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string_view>
#include <utility>

#include "clrig/fakes/report/not_checked.h"
#include "clrig/runtime/internal/check.h"
#include "tools/cli/files/file_paths.h"
#include "tools/cli/files/file_watch.h"
#include "tools/cli/output/reporter.h"

namespace clrig::internal::cli {
namespace {

// Returns how many.
size_t DropLines(std::string& whole, const std::vector<std::string>& marks) {
  std::string kept;
  size_t dropped = 0;
  for (std::string_view text = whole; !text.empty();) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (std::ranges::any_of(marks, [line](const std::string& mark) {
          return line.find(mark) != std::string_view::npos;
        })) {
      ++dropped;
    } else {
      kept += line;
    }
  }
  whole = std::move(kept);
  return dropped;
}

// A run with a fault may give up anyway.
bool HasFailedUnbidden(const RunRequest& request, const Ending& ending) {
  return !ending.timed_out && ending.interruption == 0 &&
         (ending.signal != 0 || (ending.status != 0 && request.settings.faults.empty()));
}

void BlameTheWatch(const RunRequest& request, RunResult& result) {
  const std::string cause =
      "a signal came while clrig held a call that changes a file, and a run then failed; if the "
      "call gave EINTR, that is clrig's doing";
  result.met_a_limit = true;
  result.remarks.push_back("a limit of clrig, not a fault of the program: " + cause);
  if (request.on_remark) request.on_remark(result.remarks.back());
  result.findings.push_back(report::NotChecked(
      cause, "give the signal's handler SA_RESTART, or use clrig run, which holds no call"));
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
    const Ending& ending = run.result.ending;
    if (ending.interruption != 0) return;
    WrittenFiles::Results files = files_.Read();
    if (shown) first_has_results_ = !files.empty();
    if (shown && ending.Succeeded() && !ending.timed_out) files_.RememberOutcome();
    run.files.merge(files);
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

void RepeatedProgram::Save(const FileChange& change) {
  if (!files_.Guards(change.path)) return;
  if (is_worker_) throw NeedsToRunAlone();
  files_.Save(change);
}

void RepeatedProgram::SaveInherited(const RunStreams& streams) {
  for (const auto& [file, start] : inherited_.files) {
    if ((fcntl(file, F_GETFL) & O_ACCMODE) != O_RDWR) continue;
    Save({RealPath("/proc/self/fd/" + std::to_string(file)),
          streams.HasUsed(file) ? FileChange::Kind::kWrite : FileChange::Kind::kInherited});
  }
}

RepeatedProgram::Capture RepeatedProgram::RunAndWatch(RunRequest request, bool shown) {
  RunStreams streams(shown);
  std::string run_folder;
  FileWatch watch([&](const FileChange& change) {
    if (!IsAtOrBelow(change.path, run_folder)) Save(change);
  });
  SaveInherited(streams);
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
  SaveInherited(streams);
  if (search_) {
    search_->AfterRun();
  } else if (std::set<std::string> spots = watch.Finish(); !spots.empty()) {
    if (is_worker_) throw NeedsToRunAlone();
    blind_spots_.merge(spots);
  }
  std::map<int, std::string> texts = std::move(streams).Finish();
  Capture run{std::move(result), std::move(texts[STDOUT_FILENO]), std::move(texts[STDERR_FILENO])};
  for (const int number : inherited_.outputs)
    run.files["descriptor " + std::to_string(number)] = std::move(texts[number]);
  // If the process dies of the loss, no later call shows it, but its last words may.
  if (!search_ && HasFailedUnbidden(request, run.result.ending) &&
      (watch.has_lost_a_call() || run.error.find(std::strerror(EINTR)) != std::string::npos))
    BlameTheWatch(request, run.result);
  return run;
}

void RepeatedProgram::DropIgnoredLines(std::map<std::string, std::string>& outputs) {
  if (ignored_.empty()) return;
  std::vector<std::string> notes;
  bool is_blank = true;
  for (auto& [name, text] : outputs) {
    if (const size_t dropped = DropLines(text, ignored_); dropped > 0)
      notes.push_back("--ignore leaves out " + Count(dropped, "line") + " of " + name);
    is_blank &= text.find_first_not_of(" \t\r\n") == std::string::npos;
  }
  if (notes_) return;
  ignores_all_ = is_blank && !notes.empty();
  notes_ = std::move(notes);
}

void RepeatedProgram::LeaveFiles(bool first_was_clean) {
  const std::string note = "note: the files that the program writes are left as they were";
  if (!first_was_clean) {
    if (first_has_results_) Say(note);
  } else if (const std::optional<std::string> changed = files_.LeaveOutcome()) {
    Say(note + ", since " + *changed + " was changed meanwhile");
  }
}

std::vector<Finding> RepeatedProgram::Unchecked() const {
  std::vector<Finding> findings = files_.Unchecked();
  if (search_) findings.push_back(FileSearch::Unchecked());
  if (ignores_all_) {
    findings.push_back(
        report::NotChecked("--ignore leaves out all output, so only the status is compared",
                           "give it text that no line with a result holds"));
  }
  for (const std::string& spot : blind_spots_) {
    findings.push_back(report::NotChecked(
        "the program " + spot + ", so it may change files that are neither compared nor put back",
        "give it copies of the files that it changes"));
  }
  return findings;
}

void RepeatedProgram::BecomeWorker() {
  is_worker_ = true;
  SharedInput::Get().Seal();
  Orphanage::Adopt();
}

}  // namespace clrig::internal::cli
