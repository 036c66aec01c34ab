#include "clrig/tools/cli/reporter.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "clrig/fakes/report/internal/json.h"
#include "clrig/fakes/report/internal/places.h"
#include "clrig/fakes/report/internal/text.h"
#include "clrig/fakes/trace/internal/timeline_file.h"
#include "clrig/runtime/internal/check.h"

namespace clrig::internal::cli {
namespace {

bool IsSameFile(const std::string& one, const std::string& other) {
  struct stat first{};
  struct stat second{};
  return stat(one.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0 &&
         S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// As when the report's name is forgotten before a list of files.
bool HoldsOtherWork(const std::string& path) {
  std::error_code ignored;
  if (path.ends_with(".json") || path.starts_with("/dev/") ||
      !std::filesystem::is_regular_file(path, ignored))
    return false;
  char first = '{';
  std::ifstream(path) >> first;
  return first != '{';
}

std::string CannotWriteReport(const std::string& path) {
  const char* const cause = std::strerror(errno);
  return fmt::format(R"(cannot write the report "{}": {})", path, cause);
}

}  // namespace

void Say(const std::string& text) {
  std::fprintf(stderr, "clrig: %s\n", report::Printable(text).c_str());
}

std::vector<Option> ReportOptions::Declare() {
  return {{.name = "--strict", .help = "Warnings fail too", .target = &strict},
          {.name = "--no-check", .help = "Leave the checker out", .target = &no_check},
          {.name = "--report",
           .help = "Write the findings to this file, as JSON",
           .target = &report,
           .value_name = "FILE"},
          {.name = "--timeline",
           .help = "Draw the run in this file: .html for a page, .json for Perfetto",
           .target = &timeline,
           .value_name = "FILE"},
          {.name = "--suppressions",
           .help = "Leave out the findings that this file lists, by rule and place",
           .target = &suppressions,
           .value_name = "FILE"}};
}

Reporter::Reporter(ReportOptions options, std::FILE* stream, std::vector<std::string> inputs)
    : options_(std::move(options)), stream_(stream) {
  try {
    for (const std::string& path : options_.suppressions) suppressions_.Load(path);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
  inputs.insert(inputs.end(), options_.suppressions.begin(), options_.suppressions.end());
  RefuseToReplace(inputs);
  if (!options_.timeline.empty()) ClearTimeline();
  if (!options_.report.empty()) OpenReport();
}

// A verb that gives up still leaves a report that can be read.
Reporter::~Reporter() {
  if (report_ != nullptr) Quietly([this] { WriteReport(); });
}

Reporter::ClearedTimeline::~ClearedTimeline() {
  struct stat status{};
  if (lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0)
    unlink(path.c_str());
}

void Reporter::RefuseToReplace(const std::vector<std::string>& inputs) const {
  for (const std::string& input : inputs) {
    if (IsSameFile(options_.timeline, input))
      throw UsageError(fmt::format(R"(the timeline would replace the input "{}")", input));
    if (IsSameFile(options_.report, input))
      throw UsageError(fmt::format(R"(the report would replace the input "{}")", input));
  }
  if (const std::string& path = options_.report; HoldsOtherWork(path))
    throw UsageError(fmt::format(R"(the report would replace "{}", which is not JSON)", path));
}

void Reporter::ClearTimeline() {
  const std::string& path = options_.timeline;
  try {
    trace::ClearTimelineFile(path);
  } catch (const std::exception& error) {
    throw UsageError(error.what());
  }
  timeline_.path = path;
  if (IsSameFile(path, options_.report))
    throw UsageError("--timeline and --report name the same file");
}

// It is emptied now, so that an earlier run's findings can never pass for this one's.
void Reporter::OpenReport() {
  const std::string& path = options_.report;
  const int opened = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
  if (opened < 0) throw UsageError(CannotWriteReport(path));
  // It must not take the place of a standard stream that is closed.
  report_.reset(fdopen(fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "a"));
  close(opened);
  if (report_ == nullptr) throw std::runtime_error(CannotWriteReport(path));
}

void Reporter::Print(const std::string& text) const {
  static_cast<void>(std::fputs(text.c_str(), stream_));
  static_cast<void>(std::fflush(stream_));
}

void Reporter::Show(const Finding& finding) {
  if (!suppressions_.Covers(finding) && seen_.Add(finding)) PrintOnce(finding);
}

void Reporter::PrintOnce(const Finding& finding) {
  const auto [shown, is_new] = shown_counts_.try_emplace(report::FoldingKey(finding), 0);
  if (!is_new || !quota_.Allows(finding.severity)) return;
  shown->second = finding.count;
  Print(report::Format(finding, report::ColourFor(stream_)));
}

void Reporter::Add(const Finding& finding) {
  (suppressions_.Covers(finding) ? suppressed_ : findings_).Add(finding);
}

bool Reporter::Fails(const Finding& finding) const {
  return (finding.severity == Severity::kError || options_.strict) &&
         !suppressions_.Covers(finding);
}

bool Reporter::Fails() const {
  return std::ranges::any_of(findings(), [this](const Finding& finding) { return Fails(finding); });
}

void Reporter::Finish() {
  for (const Finding& finding : findings()) PrintOnce(finding);
  size_t hidden = 0;
  for (const Finding& finding : findings()) {
    const uint64_t shown = shown_counts_[report::FoldingKey(finding)];
    if (shown == 0) {
      ++hidden;
    } else if (shown < finding.count) {
      Print(fmt::format("note: {} happened {} times in all\n", report::Mention(finding),
                        finding.count));
    }
  }
  if (hidden > 0) Print(report::NotShown(hidden) + "; --report has them all\n");
  if (report_ != nullptr) WriteReport();
}

void Reporter::WriteReport() {
  const std::string json = report::ToJson(findings(), suppressed_.findings().size());
  const auto file = std::move(report_);
  if (std::fputs(json.c_str(), file.get()) < 0 || std::fflush(file.get()) != 0)
    throw std::runtime_error(CannotWriteReport(options_.report));
}

void Reporter::WriteTimeline(const trace::Chunks& run, std::vector<Finding> marked,
                             const std::vector<std::string>& command, std::string setting) const {
  if (options_.timeline.empty()) return;
  std::string title;
  for (const std::string& word : command)
    title += title.empty() ? std::string(report::BaseName(word)) : ' ' + word;
  std::erase_if(marked, [this](const Finding& finding) { return suppressions_.Covers(finding); });
  trace::WriteTimelineFile(options_.timeline, run, marked,
                           {std::move(title), std::move(setting), !options_.no_check});
}

std::string Reporter::Summary() const {
  if (options_.no_check) return "not checked";
  const auto errors =
      static_cast<size_t>(std::ranges::count(findings(), Severity::kError, &Finding::severity));
  const size_t warnings = findings().size() - errors;
  std::string text = Count(findings().size(), "finding");
  if (warnings > 0)
    text += fmt::format(" ({}, {})", Count(errors, "error"), Count(warnings, "warning"));
  if (!suppressed_.findings().empty())
    text += fmt::format(", {} suppressed", suppressed_.findings().size());
  return text;
}

}  // namespace clrig::internal::cli
