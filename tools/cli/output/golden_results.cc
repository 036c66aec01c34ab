#include "tools/cli/output/golden_results.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/report/text.h"
#include "clrig/tools/golden/printable_problem.h"

namespace clrig::internal::cli {
namespace {

// In the order of Status.
constexpr std::array kWords = {"ok", "FAILED", "INVALID", "skipped", "updated"};
constexpr std::array kJunitResults = {JunitCase::Result::kPassed, JunitCase::Result::kFailure,
                                      JunitCase::Result::kError, JunitCase::Result::kSkipped,
                                      JunitCase::Result::kPassed};

std::string WholeLines(const std::string& text) {
  return text.empty() || text.ends_with('\n') ? text : text + '\n';
}

}  // namespace

GoldenResults::GoldenResults(const std::vector<CasesOfFile>& files,
                             const std::vector<BadPath>& bad_paths, Reporter& reporter)
    : reporter_(reporter), has_terminal_(isatty(STDERR_FILENO) != 0) {
  for (const CasesOfFile& file : files) {
    for (const golden::CaseId& id : file) labels_.push_back(Printable(id.Label()));
  }
  counts_[Status::kInvalid] = bad_paths.size();
  for (const auto& [path, cause] : bad_paths) {
    junit_cases_.push_back(
        {.file = path, .name = path, .result = JunitCase::Result::kError, .cause = cause});
  }
}

void GoldenResults::Start(const std::string& backend_description) {
  has_started_ = true;
  Print(Printable(backend_description) + '\n');
  AnnounceNext();
}

// With no progress line, a log that is cut off still names the case that hung.
void GoldenResults::AnnounceNext() {
  if (!has_terminal_ && added_ < labels_.size()) Print(labels_[added_] + " ... ");
}

void GoldenResults::ShowProgress(size_t finished) {
  if (!has_started_ || added_ == labels_.size()) return;
  const size_t bad = counts_[Status::kFailed] + counts_[Status::kInvalid];
  progress_.Show(fmt::format("[{}/{}{}] {}", finished, labels_.size(),
                             bad == 0 ? "" : fmt::format(", {} failed", bad), labels_[added_]));
}

GoldenResults::Status GoldenResults::Judge(const CaseReport& report) const {
  if (report.outcome == GoldenOutcome::kInvalid) return Status::kInvalid;
  if (std::ranges::any_of(report.findings,
                          [this](const Finding& finding) { return reporter_.Fails(finding); }))
    return Status::kFailed;
  if (report.updated) return Status::kUpdated;
  if (report.outcome == GoldenOutcome::kSkipped) return Status::kSkipped;
  return report.outcome == GoldenOutcome::kPassed ? Status::kPassed : Status::kFailed;
}

void GoldenResults::Add(const golden::CaseId& id, const CaseReport& report) {
  const Status status = Judge(report);
  ++counts_[status];
  if (has_terminal_) Print(labels_[added_] + " ... ");
  Print(fmt::format("{}\n", kWords.at(static_cast<size_t>(status))));
  Print(WholeLines(report.output));
  Print(WholeLines(report.error_output), stderr);
  reporter_.StartAnew();
  for (const Finding& finding : report.findings) {
    reporter_.Show(finding);
    reporter_.Add(finding);
  }
  for (const std::string& problem : report.problems)
    Print(golden::PrintableProblem(problem) + '\n', status == Status::kInvalid ? stderr : stdout);
  Print(WholeLines(report.notes));
  AddJunitCase(id, report, status);
  ++added_;
  AnnounceNext();
}

void GoldenResults::AddJunitCase(const golden::CaseId& id, const CaseReport& report,
                                 Status status) {
  JunitCase test{.file = id.path,
                 .name = id.Label(),
                 .result = kJunitResults.at(static_cast<size_t>(status)),
                 .output = WholeLines(report.output) + report.notes,
                 .error_output = report.error_output,
                 .seconds = static_cast<double>(report.microseconds) / 1e6};
  for (const Finding& finding : report.findings) {
    if (reporter_.Fails(finding)) test.cause += report::Format(finding);
  }
  for (const std::string& problem : report.problems) test.cause += problem + '\n';
  junit_cases_.push_back(std::move(test));
}

bool GoldenResults::SkippedAll() const {
  const auto skipped = counts_.find(Status::kSkipped);
  return skipped != counts_.end() && skipped->second == junit_cases_.size();
}

void GoldenResults::RefuseToPass() {
  constexpr const char* kCause = "every case was skipped, so nothing was checked";
  progress_.Hide();
  Say(kCause);
  junit_cases_.push_back(
      {.file = "", .name = "clrig golden", .result = JunitCase::Result::kError, .cause = kCause});
  checked_nothing_ = true;
}

int GoldenResults::Finish() {
  std::string line = fmt::format("{} passed, {} failed, {} invalid", counts_[Status::kPassed],
                                 counts_[Status::kFailed], counts_[Status::kInvalid]);
  for (const Status status : {Status::kSkipped, Status::kUpdated}) {
    if (counts_[status] != 0)
      line += fmt::format(", {} {}", counts_[status], kWords.at(static_cast<size_t>(status)));
  }
  if (!reporter_.device().empty()) line = "device " + Printable(reporter_.device()) + ": " + line;
  Print(line + (reporter_.IsEmpty() ? "" : "; " + reporter_.Summary()) + '\n');
  if (counts_[Status::kInvalid] != 0 || checked_nothing_) return kExitBadInput;
  // A finding about the run as a whole belongs to no case.
  return counts_[Status::kFailed] != 0 || reporter_.Fails() ? kExitFailed : kExitClean;
}

// Flushing keeps standard output in step with standard error.
void GoldenResults::Print(const std::string& text, std::FILE* stream) {
  progress_.Hide();
  const std::string inert = WithoutCommands(text);
  static_cast<void>(std::fwrite(inert.data(), 1, inert.size(), stream));
  static_cast<void>(std::fflush(stream));
}

}  // namespace clrig::internal::cli
