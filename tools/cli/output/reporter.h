// What every verb does with findings: suppress, fold, print, write the report and give a verdict.
//
//   Reporter reporter(report_options_, stderr);   // before the run, since it refuses bad files
//   reporter.NoteStart();                         // once something runs
//   for (const Finding& finding : result.findings) reporter.Add(finding);
//   reporter.Finish();
//   Say(reporter.Summary());
//   return reporter.Fails() ? kExitFailed : kExitClean;

#ifndef CLRIG_TOOLS_CLI_OUTPUT_REPORTER_H_
#define CLRIG_TOOLS_CLI_OUTPUT_REPORTER_H_

#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/coverage/coverage_file.h"
#include "clrig/fakes/report/finding.h"
#include "clrig/fakes/report/finding_list.h"
#include "clrig/fakes/report/suppressions.h"
#include "clrig/fakes/report/suppressions_writer.h"
#include "clrig/fakes/report/text.h"
#include "clrig/fakes/trace/log.h"
#include "clrig/tools/cli/verb.h"
#include "tools/cli/output/output_file.h"

namespace clrig::internal::cli {

struct ReportOptions {
  // The options point into this object.
  std::vector<Option> Declare();

  bool strict = false;
  bool no_check = false;
  std::string report;
  std::string timeline;
  std::string coverage;
  std::vector<std::string> suppressions;
  std::string write_suppressions;
};

// It takes resolved findings.
class Reporter {
 public:
  // Prints to `stream`. Throws UsageError for suppressions that it cannot read, and for a report,
  // a timeline or coverage that it cannot write, or that would replace one of `inputs` or other
  // work.
  Reporter(ReportOptions options, std::FILE* stream, std::vector<std::string> inputs = {});
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter();

  // Until this or Finish is called, a verb that gives up leaves an earlier report and timeline.
  void NoteStart();

  // With several devices, before each. From here on, all that follows is about this one alone, and
  // files are written only by FinishDevices.
  void StartDevice(std::string name);

  // Empty unless it is one of several.
  const std::string& device() const { return device_; }

  // No later device's timeline replaces this one's.
  void KeepTimeline() { keeps_timeline_ = true; }

  // Says on which devices each finding has appeared, and writes the files. All that follows is
  // about them all. Throws as Finish does.
  void FinishDevices();

  // A line of clrig's own, among the findings.
  void Tell(const std::string& text) const { Print("clrig: " + Printable(text) + '\n'); }

  // Prints it now, unless it is suppressed or a repeat. Only Add counts it.
  void Show(const Finding& finding);

  // Lifts the cap on what is printed, as for the next of many cases.
  void StartAnew() { quota_ = {}; }

  void Add(const Finding& finding);
  void AddSuppressed(const Finding& finding) { suppressed_.Add(finding); }

  // For one of the repeats that were folded before Add. It counts only if a suppression has covered
  // the repeat that stood for it, and does not cover this one.
  void AddIfFoldedAway(const Finding& finding);

  // Under --write-suppressions, it gets an entry if it has none.
  bool Suppresses(const Finding& finding) const;

  // Whether it would make the verdict a failure.
  bool Fails(const Finding& finding) const;

  // Prints what has not been, and writes the report, the coverage and the suppressions. Throws
  // std::runtime_error if that fails.
  void Finish();

  // Draws a run with the findings so far, if that was asked for. `command` is its title. Throws
  // std::runtime_error if that fails.
  void WriteTimeline(const trace::Chunks& run, const std::vector<std::string>& command,
                     std::string setting) {
    WriteTimeline(run, findings(), command, std::move(setting));
  }

  // The same, with those of `marked` that are not suppressed.
  void WriteTimeline(const trace::Chunks& run, std::vector<Finding> marked,
                     const std::vector<std::string>& command, std::string setting);

  // The verdict on all that were added.
  bool Fails() const;

  // Folded, and without the suppressed.
  const std::vector<Finding>& findings() const { return findings_.findings(); }

  // Whether none was added, not even a suppressed one.
  bool IsEmpty() const { return findings().empty() && suppressed_.findings().empty(); }

  // "3 findings (2 errors, 1 warning), 1 suppressed"
  std::string Summary() const;

 private:
  void RefuseToReplace(const std::vector<std::string>& inputs) const;
  void RefuseOtherWork() const;
  void StartWritingSuppressions(std::vector<std::string> others);
  void StartCoverage();
  void WriteCoverage();
  void WriteReport();
  void Conclude();
  Finding OnDevice(Finding finding) const;
  void SetDeviceAside();
  void JoinDevices();
  std::vector<Finding> Listed(std::vector<Finding>& kept) const;
  void Print(const std::string& text) const;
  void PrintOnce(const Finding& finding);
  bool IsSummed(const Finding& finding) const;
  bool IsGrave(const Finding& finding) const;

  const ReportOptions options_;
  std::FILE* const stream_;
  report::Suppressions suppressions_;
  std::unique_ptr<report::SuppressionsWriter> suppressions_writer_;
  std::unique_ptr<OutputFile> report_;  // until it is written
  std::unique_ptr<OutputFile> timeline_;
  std::optional<coverage::CoverageFile> coverage_;  // until it is written
  bool has_started_ = false;

  report::FindingList findings_;
  report::FindingList suppressed_;
  report::FindingList seen_;                      // by Show
  std::map<std::string, uint64_t> shown_counts_;  // by folding key; 0 if over the quota
  report::Quota quota_;

  std::string device_;
  report::FindingList of_earlier_devices_;
  report::FindingList suppressed_earlier_;
  std::function<void()> draw_;  // the timeline that waits for the last device
  bool keeps_timeline_ = false;
};

}  // namespace clrig::internal::cli

#endif  // CLRIG_TOOLS_CLI_OUTPUT_REPORTER_H_
