#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "clrig/fakes/base/same_path.h"
#include "clrig/fakes/base/shared_data.h"
#include "clrig/fakes/faults/workers.h"
#include "clrig/fakes/pocl/cache_folder.h"
#include "clrig/fakes/pocl/library.h"
#include "clrig/fakes/pocl/pocl_api.h"
#include "clrig/tools/cli/verbs.h"
#include "clrig/tools/golden/checked_case.h"
#include "clrig/tools/golden/golden.h"
#include "tools/cli/output/fault_notes.h"
#include "tools/cli/output/golden_results.h"
#include "tools/cli/output/junit.h"
#include "tools/cli/output/reporter.h"
#include "tools/cli/process/unchecked.h"
#include "tools/cli/verbs/backend.h"
#include "tools/cli/verbs/each_device.h"
#include "tools/cli/verbs/golden_artifacts.h"
#include "tools/cli/verbs/golden_selection.h"
#include "tools/cli/verbs/golden_workers.h"
#include "tools/cli/verbs/option_values.h"

namespace clrig::internal::cli {
namespace {

class GoldenVerb : public Verb {
 public:
  Usage Declare() override {
    Usage usage{.name = "golden",
                .summary = "Run kernels and compare their results with golden data",
                .example = "clrig golden --junit results.xml tests/kernels",
                .options = {}};
    for (const std::vector<Option>& group :
         {selection_.Declare(), OwnOptions(), artifacts_.Declare(), backend_options_.Declare(),
          report_options_.Declare()})
      usage.options.insert(usage.options.end(), group.begin(), group.end());
    return usage;
  }

  int Run() override {
    // Before all that can fail, since CI publishes the file whatever the status.
    if (!junit_.empty() && !list_ && !artifacts_.starts_new_cases()) ClearJunitFile(junit_);
    artifacts_.Validate();
    if (artifacts_.starts_new_cases()) {
      if (list_) throw UsageError("--list cannot be used with --new, whose paths are no cases");
      return artifacts_.WriteNewCases(paths_, backend_options_);
    }
    ReadOptions();
    const std::vector<std::string> files = FindFiles();
    if (list_) return List(files);
    Reporter reporter(report_options_, stdout, files);
    const auto selected = selection_.Select(files);
    if (!junit_.empty()) ClearJunit();
    watchers_.suppresses = [&reporter](const Finding& each) { return reporter.Suppresses(each); };
    artifacts_.SpareInputsOf(files);
    std::vector<JunitCase> junit_cases;
    const auto on_one_device = [&] {
      device_ = reporter.device();
      run_record_->Clear();
      GoldenResults results(selected.own, bad_paths_, reporter);
      if (!files.empty()) RunAll(selected.own, results, reporter);
      if (results.SkippedAll() && SkipsAll(selected.of_other_shards)) results.RefuseToPass();
      for (JunitCase test : results.junit_cases()) {
        if (!device_.empty()) test.name += " on " + device_;
        junit_cases.push_back(std::move(test));
      }
      return Ending{.status = files.empty() ? kExitBadInput : results.Finish()};
    };
    const Ending ending = files.empty() ? on_one_device()
                                        : OnEachDevice(backend_options_.devices(),
                                                       simulator_options_, reporter, on_one_device);
    if (!junit_.empty()) WriteJunitFile(junit_, "clrig golden", junit_cases);
    return ending.status;
  }

 private:
  std::vector<Option> OwnOptions() {
    return {{.name = "--list", .help = "Name the cases, and run none", .target = &list_},
            {.name = "--jobs",
             .help = "Files that run at once (one for each core)",
             .target = &jobs_,
             .value_name = "N"},
            {.name = "--time-limit",
             .help = "A case that takes longer is stopped, and fails; 0 for no limit",
             .target = &time_limit_,
             .value_name = "SECONDS"},
            {.name = "--junit",
             .help = "Write the results to this file, as JUnit XML",
             .target = &junit_,
             .value_name = "FILE"},
            {.name = "--bazel",
             .help = "Be a Bazel test: take the shard, the filter and the XML file from Bazel",
             .target = &bazel_},
            {.name = "PATH",
             .help = "A case file, or a folder for each one below it",
             .target = &paths_,
             .required = true}};
  }

  void ReadOptions() {
    selection_.ReadOptions();
    if (bazel_) FollowBazel();
    SimulatorOptions& simulator =
        simulator_options_.emplace(backend_options_.ReadSimulatorOptions());
    if (artifacts_.updating())
      backend_options_.RequireOneDevice("--update", "update on one, and then check on all");
    backend_options_.RequireSimulator("--coverage", !report_options_.coverage.empty());
    simulator.check_kernels = !report_options_.no_check;
    watchers_ = {.checker = !report_options_.no_check,
                 .tracer = !report_options_.timeline.empty(),
                 .faults = backend_options_.ReadFaults(),
                 .run_record = run_record_.get(),
                 .updating = artifacts_.updating()};
    // Further schedules would shift the count of calls.
    if (backend_options_.backend() == "sim" && !backend_options_.has_schedule()) {
      watchers_.schedules = {Schedule::Late()};
      if (watchers_.faults.empty()) watchers_.schedules = golden::UsualSchedules();
    }
    work_.time_limit = ReadTimeLimit("--time-limit", time_limit_);
    work_.jobs = jobs_.empty() ? faults::UsableCores() : ReadJobs(jobs_);
    // Bazel reserves one core for a test, and spreads work by shards.
    if (bazel_ && jobs_.empty()) work_.jobs = 1;
    // These need all cases in one process: to number their calls, or to know which share a file.
    if (!watchers_.faults.empty() || watchers_.tracer || watchers_.updating) work_.jobs = 1;
  }

  void FollowBazel() {
    selection_.FollowBazel();
    PreparePoclForSandbox();
    const char* const xml = std::getenv("XML_OUTPUT_FILE");
    if (xml != nullptr && junit_.empty()) junit_ = xml;
  }

  std::vector<std::string> FindFiles() {
    std::vector<std::string> files;
    for (const std::string& path : paths_) {
      try {
        const std::vector<std::string> found = FindGoldenCases(path);
        files.insert(files.end(), found.begin(), found.end());
      } catch (const std::runtime_error& error) {
        Say(error.what());
        bad_paths_.push_back({path, error.what()});
      }
    }
    return files;
  }

  int List(const std::vector<std::string>& files) const {
    for (const CasesOfFile& file : selection_.Select(files).own) {
      for (const golden::CaseId& id : file) fmt::print("{}\n", Printable(id.Label()));
    }
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write the list");
    return bad_paths_.empty() ? kExitClean : kExitBadInput;
  }

  void ClearJunit() const {
    for (const std::string& other : {report_options_.report, report_options_.timeline}) {
      if (std::error_code ignored; std::filesystem::equivalent(junit_, other, ignored))
        throw UsageError("--junit names the same file as --report or --timeline");
    }
    if (IsSamePath(report_options_.coverage, junit_))
      throw UsageError("--junit names the same file as --coverage");
    if (IsSamePath(report_options_.write_suppressions, junit_))
      throw UsageError("--junit names the same file as --write-suppressions");
    ClearJunitFile(junit_);
  }

  CaseWork WorkOnBackend() {
    CaseWork work = work_;
    work.open = [this] { return Open(); };
    work.check = [this] { RequireRoomInCache(cache_); };
    work.close = [this] {
      runner_.reset();
      backend_ = {};
    };
    return work;
  }

  // Runs the cases of other shards, unseen, up to the first that is not skipped.
  bool SkipsAll(const std::vector<CasesOfFile>& files) {
    if (files.empty()) return true;
    bool skips_all = true;  // Both processes have their own.
    const auto note = [&](GoldenOutcome outcome) {
      skips_all &= outcome == GoldenOutcome::kSkipped;
    };
    CaseWork work = WorkOnBackend();
    work.jobs = 1;
    work.run = [&](const golden::CaseId& id) {
      if (skips_all) note(runner_->Run(id).result.outcome);
      return CaseReport{.outcome = skips_all ? GoldenOutcome::kSkipped : GoldenOutcome::kPassed};
    };
    work.on_open = [](const std::string&) {};
    work.on_report = [&](const golden::CaseId&, const CaseReport& report) { note(report.outcome); };
    work.on_tick = [](size_t) {};
    RunCases(files, work);
    return skips_all;
  }

  void RunAll(const std::vector<CasesOfFile>& files, GoldenResults& results, Reporter& reporter) {
    std::string description;
    trace::Chunks trace;
    CaseWork work = WorkOnBackend();
    work.run = [this](const golden::CaseId& id) { return RunCase(id); };
    work.on_open = [&](const std::string& text) {
      reporter.NoteStart();
      results.Start(description = text);
    };
    work.on_report = [&](const golden::CaseId& id, const CaseReport& report) {
      results.Add(id, report);
      trace.insert(trace.end(), report.trace.begin(), report.trace.end());
    };
    work.on_tick = [&](size_t finished) { results.ShowProgress(finished); };
    RunCases(files, work);
    const std::vector<faults::Firings> firings = run_record_->FiringsOf(watchers_.faults);
    for (const Finding& finding : UnfiredFaults(firings)) reporter.Add(finding);
    reporter.Finish();
    reporter.WriteTimeline(trace, {"golden cases"}, description);
    SayFirings(firings, backend_options_.backend() == "sim");
  }

  // In a worker.
  std::string Open() {
    GivePoclACache();
    backend_ = backend_options_.Open(simulator_options_.value_or(SimulatorOptions()));
    // The simulator's engine does without its cache, but POCL's builds fail.
    if (backend_.simulator == nullptr &&
        backend_.description.find(kPoclPlatformName) != std::string::npos)
      cache_ = Variable("POCL_CACHE_DIR");
    RequireRoomInCache(cache_);
    runner_ = std::make_unique<golden::CheckedRunner>(
        *backend_.api, GoldenOptions{.device = backend_.device}, watchers_);
    return backend_.description;
  }

  // In a worker.
  CaseReport RunCase(const golden::CaseId& id) {
    golden::CheckedResult checked = runner_->Run(id);
    std::vector<std::string> failures;
    if (backend_.simulator != nullptr) failures = backend_.simulator->TakeFailures();
    if (!failures.empty()) {
      // The values of such a run must not become the expected ones.
      checked.disagreements.clear();
      if (checked.result.outcome != GoldenOutcome::kInvalid)
        checked.result.outcome = GoldenOutcome::kFailed;
    }
    auto [notes, updated] = artifacts_.Handle(id, checked, device_);
    CaseReport report{
        .outcome = checked.result.outcome, .updated = updated, .notes = std::move(notes)};
    // The notes say what has changed.
    if (updated) checked.result.problems.clear();
    for (const GoldenProblem& problem : checked.result.problems)
      report.problems.push_back(fmt::format("{}:{}: {}", id.path, problem.line, problem.message));
    for (const std::string& failure : failures)
      report.problems.push_back(fmt::format("{}: {}", id.path, failure));
    report.findings = std::move(checked.findings);
    report.trace = std::move(checked.trace);
    return report;
  }

  GoldenSelection selection_;
  GoldenArtifacts artifacts_;
  BackendOptions backend_options_;
  ReportOptions report_options_;
  bool list_ = false;
  std::string jobs_;
  std::string time_limit_ = "0";
  std::string junit_;
  bool bazel_ = false;
  std::vector<std::string> paths_;

  const std::shared_ptr<faults::RunRecord> run_record_ = MakeShared<faults::RunRecord>();
  std::optional<SimulatorOptions> simulator_options_;
  std::string device_;  // if it is one of several
  golden::Watchers watchers_;
  CaseWork work_;
  std::vector<BadPath> bad_paths_;

  // In a worker.
  Backend backend_;
  std::string cache_;  // POCL's, if that is the driver
  std::unique_ptr<golden::CheckedRunner> runner_;
};

}  // namespace

std::unique_ptr<Verb> MakeGoldenVerb() { return std::make_unique<GoldenVerb>(); }

}  // namespace clrig::internal::cli
