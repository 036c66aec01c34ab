#include "tools/cli/output/reporter.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/base/same_path.h"
#include "clrig/fakes/base/words.h"
#include "clrig/fakes/report/annotations.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/report_file.h"
#include "clrig/fakes/report/text.h"
#include "clrig/fakes/trace/timeline_file.h"
#include "clrig/runtime/internal/check.h"
#include "tools/cli/files/file_store.h"
#include "tools/cli/output/kept_objects.h"

namespace clrig::internal::cli {
namespace {

bool IsSameFile(const std::string& one, const std::string& other) {
  struct stat first{};
  struct stat second{};
  return stat(one.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0 &&
         S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

}  // namespace

std::vector<Option> ReportOptions::Declare() {
  return {
      {.name = "--strict", .help = "Warnings fail too", .target = &strict},
      {.name = "--no-check",
       .help = "Leave the checker out, and run kernels unchecked",
       .target = &no_check},
      {.name = "--report",
       .help = "Write the findings to this file: SARIF for .sarif, and otherwise JSON",
       .target = &report,
       .value_name = "FILE"},
      {.name = "--timeline",
       .help = "Draw the run in this file: .html for a page, .json for Perfetto",
       .target = &timeline,
       .value_name = "FILE"},
      {.name = "--coverage",
       .help = "Write which lines and branches of kernels ran to this file, in lcov's format",
       .target = &coverage,
       .value_name = "FILE"},
      {.name = "--suppressions",
       .help = "Leave out the findings that this file lists, by rule and place",
       .target = &suppressions,
       .value_name = "FILE"},
      {.name = "--write-suppressions",
       .help = "Add today's findings to this file, so that with --suppressions only new ones fail",
       .target = &write_suppressions,
       .value_name = "FILE"}};
}

Reporter::Reporter(ReportOptions options, std::FILE* stream, std::vector<std::string> inputs)
    : options_(std::move(options)), stream_(stream) {
  try {
    for (const std::string& path : options_.suppressions) suppressions_.Load(path);
    if (!options_.write_suppressions.empty()) StartWritingSuppressions(inputs);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
  inputs.insert(inputs.end(), options_.suppressions.begin(), options_.suppressions.end());
  RefuseToReplace(inputs);
  RefuseOtherWork();
  if (!options_.coverage.empty()) StartCoverage();
  if (!options_.timeline.empty())
    timeline_ = std::make_unique<OutputFile>("the timeline", options_.timeline);
  if (IsSameFile(options_.timeline, options_.report))
    throw UsageError("--timeline and --report name the same file");
  if (!options_.report.empty())
    report_ = std::make_unique<OutputFile>("the report", options_.report);
}

// A verb that gives up in the middle leaves a report that says so.
Reporter::~Reporter() {
  if (coverage_ && has_started_) Quietly([this] { WriteCoverage(); });
  if (!report_ || !has_started_) return;
  Quietly([this] {
    JoinDevices();
    findings_.Add(
        report::NotChecked("clrig gave up before the end, so this report is not complete"));
    WriteReport();
  });
}

void Reporter::NoteStart() {
  has_started_ = true;
  if (report_) report_->NoteStart();
  if (timeline_) timeline_->NoteStart();
}

void Reporter::RefuseToReplace(const std::vector<std::string>& inputs) const {
  for (const std::string& input : inputs) {
    if (IsSameFile(options_.timeline, input))
      throw UsageError(fmt::format(R"(the timeline would replace the input "{}")", input));
    if (IsSameFile(options_.report, input))
      throw UsageError(fmt::format(R"(the report would replace the input "{}")", input));
    if (IsSameFile(options_.coverage, input))
      throw UsageError(fmt::format(R"(the coverage would replace the input "{}")", input));
  }
}

// As when the file's name is forgotten before a list of files.
void Reporter::RefuseOtherWork() const {
  try {
    if (!options_.timeline.empty()) trace::CheckTimelineFile(options_.timeline);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
  const std::string& path = options_.report;
  if (!OutputFile::HasContents(path)) return;
  if (std::ifstream file(path); !report::IsReport(file)) {
    throw UsageError(
        fmt::format(R"(the report would replace "{}", which is no report of clrig's)", path));
  }
}

void Reporter::StartWritingSuppressions(std::vector<std::string> others) {
  const std::string& path = options_.write_suppressions;
  others.insert(others.end(), {options_.report, options_.timeline, options_.coverage});
  if (options_.no_check)
    throw UsageError(
        "--no-check leaves no finding for --write-suppressions; leave one of them out");
  if (std::ranges::any_of(others, [&](const auto& other) { return IsSamePath(path, other); }))
    throw UsageError(
        fmt::format(R"(--write-suppressions names "{}", which has another use)", path));
  suppressions_writer_ = std::make_unique<report::SuppressionsWriter>(path, suppressions_);
}

void Reporter::StartCoverage() {
  if (IsSamePath(options_.coverage, options_.report) ||
      IsSamePath(options_.coverage, options_.timeline))
    throw UsageError("--coverage names the same file as --report or --timeline");
  try {
    coverage_.emplace(options_.coverage);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
  const File memory = File::InMemory("clrig-coverage");
  coverage::Record::Activate(fmt::format("/proc/self/fd/{}", memory.get()));
}

void Reporter::WriteCoverage() {
  const coverage::Record& record = *coverage::Record::Active();
  std::exchange(coverage_, std::nullopt).value().Write(record);
  if (!record.IsComplete()) Say(std::string("warning: ") + coverage::kIncomplete);
}

void Reporter::Print(const std::string& text) const {
  static_cast<void>(std::fputs(text.c_str(), stream_));
  static_cast<void>(std::fflush(stream_));
}

void Reporter::Show(const Finding& finding) {
  if (!Suppresses(finding) && !IsSummed(finding) && seen_.Add(finding)) PrintOnce(finding);
}

// One that fails the run is always shown in full.
bool Reporter::IsSummed(const Finding& finding) const {
  return IsKeptUntilExit(finding) && !options_.strict;
}

void Reporter::PrintOnce(const Finding& finding) {
  const auto [shown, is_new] = shown_counts_.try_emplace(report::FoldingKey(finding), 0);
  if (!is_new || !quota_.Allows(finding.severity)) return;
  shown->second = finding.count;
  Print(report::Format(OnDevice(finding), report::ColourFor(stream_)));
}

void Reporter::Add(const Finding& finding) {
  (Suppresses(finding) ? suppressed_ : findings_).Add(finding);
}

void Reporter::AddIfFoldedAway(const Finding& finding) {
  if (!Suppresses(finding) && suppressed_.Has(finding) && !findings_.Has(finding)) Add(finding);
}

bool Reporter::Suppresses(const Finding& finding) const {
  return suppressions_.Covers(finding) ||
         (suppressions_writer_ && suppressions_writer_->Take(finding));
}

bool Reporter::Fails(const Finding& finding) const {
  return !Suppresses(finding) && IsGrave(finding);
}

bool Reporter::IsGrave(const Finding& finding) const {
  return finding.severity == Severity::kError || options_.strict;
}

bool Reporter::Fails() const {
  return std::ranges::any_of(findings(), [this](const Finding& finding) { return Fails(finding); });
}

std::vector<Finding> Reporter::Listed(std::vector<Finding>& kept) const {
  std::vector<Finding> listed;
  for (const Finding& finding : findings()) (IsSummed(finding) ? kept : listed).push_back(finding);
  return listed;
}

void Reporter::Finish() {
  NoteStart();
  std::vector<Finding> kept;
  const std::vector<Finding> listed = Listed(kept);
  for (const Finding& finding : listed) PrintOnce(finding);
  size_t hidden = 0;
  for (const Finding& finding : listed) {
    const uint64_t shown = shown_counts_[report::FoldingKey(finding)];
    if (shown == 0) {
      ++hidden;
    } else if (shown < finding.count) {
      Print(fmt::format("note: {} happened {} times in all\n", report::Mention(finding),
                        finding.count));
    }
  }
  if (hidden > 0) Print(report::NotShown(hidden) + "; --report has them all\n");
  if (!kept.empty()) Print(report::Format(SumOfKept(kept), report::ColourFor(stream_)));
  if (device_.empty()) Conclude();
}

void Reporter::Conclude() {
  std::vector<Finding> kept;
  std::vector<Finding> listed = Listed(kept);
  if (!kept.empty()) listed.push_back(SumOfKept(kept));
  if (!options_.no_check) Print(suppressions_.Notes());
  Print(report::Annotations(listed, [this](const Finding& finding) { return IsGrave(finding); }));
  if (report_) WriteReport();
  if (coverage_) WriteCoverage();
  if (suppressions_writer_) Say(suppressions_writer_->Write());
}

Finding Reporter::OnDevice(Finding finding) const {
  if (device_.empty()) return finding;
  finding.devices = {device_};
  if (finding.repeat.empty()) return finding;
  const bool is_plain = std::ranges::all_of(
      device_, [](char c) { return IsWordCharacter(c) || c == '-' || c == '.' || c == '/'; });
  finding.repeat =
      fmt::format("--device {} {}", is_plain ? device_ : QuotedForShell(device_), finding.repeat);
  return finding;
}

void Reporter::SetDeviceAside() {
  for (const Finding& finding : findings()) of_earlier_devices_.Add(OnDevice(finding));
  for (const Finding& finding : suppressed_.findings()) suppressed_earlier_.Add(finding);
  findings_ = suppressed_ = seen_ = {};
  shown_counts_.clear();
  quota_ = {};
}

void Reporter::StartDevice(std::string name) {
  SetDeviceAside();
  device_ = std::move(name);
}

void Reporter::JoinDevices() {
  if (device_.empty()) return;
  StartDevice("");
  findings_ = std::move(of_earlier_devices_);
  suppressed_ = std::move(suppressed_earlier_);
}

void Reporter::FinishDevices() {
  JoinDevices();
  std::vector<Finding> kept;
  for (const Finding& finding : Listed(kept)) {
    if (quota_.Allows(finding.severity))
      Tell(report::Mention(finding) + " appears on " + Join(finding.devices, ", "));
  }
  if (quota_.refused() > 0) Print(report::NotShown(quota_.refused()) + "; --report has them all\n");
  Conclude();
  if (draw_) draw_();
}

void Reporter::WriteReport() {
  const std::unique_ptr<OutputFile> file = std::move(report_);
  file->Write(report::ReportText(options_.report, findings(), suppressed_.findings().size()));
}

void Reporter::WriteTimeline(const trace::Chunks& run, std::vector<Finding> marked,
                             const std::vector<std::string>& command, std::string setting) {
  if (options_.timeline.empty() || keeps_timeline_) return;
  std::string title;
  for (const std::string& word : command)
    title += title.empty() ? std::string(report::BaseName(word)) : ' ' + word;
  std::erase_if(marked, [this](const Finding& finding) { return Suppresses(finding); });
  const auto draw = [this, marked = std::move(marked), title,
                     setting = std::move(setting)](const trace::Chunks& chunks) {
    trace::WriteTimelineFile(options_.timeline, chunks, marked,
                             {title, setting, !options_.no_check});
  };
  if (device_.empty()) return draw(run);
  draw_ = std::bind_front(draw, run);
}

std::string Reporter::Summary() const {
  if (options_.no_check && IsEmpty()) return "not checked";
  const auto errors =
      static_cast<size_t>(std::ranges::count(findings(), Severity::kError, &Finding::severity));
  const size_t warnings = findings().size() - errors;
  std::string text = Count(findings().size(), "finding");
  if (warnings > 0)
    text += fmt::format(" ({}, {})", Count(errors, "error"), Count(warnings, "warning"));
  if (!suppressed_.findings().empty())
    text += fmt::format(", {} suppressed", suppressed_.findings().size());
  return options_.no_check ? "not checked, " + text : text;
}

}  // namespace clrig::internal::cli
