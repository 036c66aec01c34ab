#include <algorithm>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "clrig/tools/cli/backend.h"
#include "clrig/tools/cli/fault_notes.h"
#include "clrig/tools/cli/reporter.h"
#include "clrig/tools/cli/verbs.h"
#include "clrig/tools/golden/golden.h"
#include "clrig/tools/golden/internal/checked_case.h"

namespace clrig::internal::cli {
namespace {

// Keeps standard output in step with standard error, and complete if a kernel crashes the driver.
void PrintNow(const std::string& text, std::FILE* stream = stdout) {
  fmt::print(stream, "{}", text);
  static_cast<void>(std::fflush(stream));
}

class GoldenVerb : public Verb {
 public:
  Usage Declare() override {
    Usage usage{.name = "golden",
                .summary = "Run kernels and compare their results with golden data",
                .example = "clrig golden testdata/golden",
                .options = backend_options_.Declare()};
    for (const Option& option : report_options_.Declare()) usage.options.push_back(option);
    usage.options.push_back({.name = "PATH",
                             .help = "A case file, or a folder for each *.golden.toml below it",
                             .target = &paths_,
                             .required = true});
    return usage;
  }

  int Run() override {
    faults_ = backend_options_.ReadFaults();
    const std::vector<std::string> cases = FindCases();
    Reporter reporter(report_options_, stdout, cases);
    if (cases.empty()) return kExitBadInput;
    const Backend backend = backend_options_.Open();
    PrintNow(backend.description + '\n');
    for (const std::string& path : cases) RunCase(backend, path, reporter);
    reporter.Finish();
    reporter.WriteTimeline(trace_, {"golden cases"}, backend.description);
    SayFirings(logbook_->FiringsOf(faults_), backend.simulator != nullptr);

    PrintNow(fmt::format("{} passed, {} failed, {} invalid{}\n", passed_, failed_, invalid_,
                         reporter.IsEmpty() ? "" : "; " + reporter.Summary()));
    if (invalid_ != 0) return kExitBadInput;
    return failed_ != 0 ? kExitFailed : kExitClean;
  }

 private:
  std::vector<std::string> FindCases() {
    std::vector<std::string> cases;
    for (const std::string& path : paths_) {
      try {
        const std::vector<std::string> found = FindGoldenCases(path);
        cases.insert(cases.end(), found.begin(), found.end());
      } catch (const std::runtime_error& error) {
        PrintNow(fmt::format("clrig: {}\n", error.what()), stderr);
        ++invalid_;
      }
    }
    return cases;
  }

  void RunCase(const Backend& backend, const std::string& path, Reporter& reporter) {
    PrintNow(path + " ... ");
    const GoldenOptions options{.device = backend.device};
    auto [result, findings, trace, disagreements] =
        golden::CheckedRunner(*backend.api, options,
                              {.checker = !report_options_.no_check,
                               .tracer = !report_options_.timeline.empty(),
                               .faults = faults_,
                               .logbook = logbook_.get()})
            .Run({path});
    trace_.insert(trace_.end(), trace.begin(), trace.end());
    std::vector<std::string> failures;
    if (backend.simulator != nullptr) failures = backend.simulator->TakeFailures();
    const bool faulted =
        !failures.empty() || std::ranges::any_of(findings, [&](const Finding& finding) {
          return reporter.Fails(finding);
        });
    if (faulted && result.outcome == GoldenOutcome::kPassed)
      result.outcome = GoldenOutcome::kFailed;
    switch (result.outcome) {
      case GoldenOutcome::kPassed:
        ++passed_;
        PrintNow("ok\n");
        break;
      case GoldenOutcome::kFailed:
        ++failed_;
        PrintNow("FAILED\n");
        break;
      case GoldenOutcome::kSkipped:
        PrintNow("skipped\n");
        break;
      case GoldenOutcome::kInvalid:
        ++invalid_;
        PrintNow("INVALID\n");
        break;
    }
    reporter.StartAnew();
    for (const Finding& finding : findings) {
      reporter.Show(finding);
      reporter.Add(finding);
    }
    for (const GoldenProblem& problem : result.problems) {
      PrintNow(fmt::format("{}:{}: {}\n", path, problem.line, problem.message),
               result.outcome == GoldenOutcome::kInvalid ? stderr : stdout);
    }
    for (const std::string& failure : failures) PrintNow(fmt::format("{}: {}\n", path, failure));
  }

  BackendOptions backend_options_;
  ReportOptions report_options_;
  std::vector<std::string> paths_;
  FaultPlan faults_;
  const std::unique_ptr<faults::Logbook> logbook_ = std::make_unique<faults::Logbook>();
  trace::Chunks trace_;
  size_t passed_ = 0;
  size_t failed_ = 0;
  size_t invalid_ = 0;
};

}  // namespace

std::unique_ptr<Verb> MakeGoldenVerb() { return std::make_unique<GoldenVerb>(); }

}  // namespace clrig::internal::cli
