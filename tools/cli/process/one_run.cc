#include "tools/cli/process/one_run.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/coverage/record.h"
#include "clrig/fakes/icd/finding_stream.h"
#include "clrig/fakes/icd/test_channel.h"
#include "clrig/fakes/report/not_checked.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/rules.h"
#include "clrig/fakes/trace/log_reader.h"
#include "clrig/runtime/internal/check.h"
#include "tools/cli/process/run_environment.h"
#include "tools/cli/process/test_ledger.h"
#include "tools/cli/process/unchecked.h"

namespace clrig::internal::cli {
namespace {

using icd::Notice;

class Run {
 public:
  explicit Run(const RunRequest& request)
      : request_(request),
        folder_(request.backend),
        run_directory_(icd::RunDirectory::Create(folder_.path(), request.settings)) {
    if (request.settings.coverage) coverage_.emplace(run_directory_.coverage_record());
    // Without the checker, no test could have what it expects.
    if (request.fails_a_test && request.settings.check) desk_.emplace(run_directory_);
  }

  RunResult ToItsEnd() && {
    if (request_.on_start) request_.on_start(folder_.path());
    ProgramOptions program = request_.program;
    if (desk_) {
      program.awaited = [bell = desk_->Awaited(), others = request_.program.awaited] {
        std::vector<pollfd> all = others ? others() : std::vector<pollfd>();
        all.push_back(bell);
        return all;
      };
    }
    result_.ending = RunProgram(program, folder_.environment(), [this] { Listen(); });
    if (coverage_) coverage::Record::Active()->Absorb(*coverage_);
    const icd::Counts& counts = run_directory_.counts();
    result_.processes = counts.processes;
    result_.calls = counts.calls;
    result_.launches = counts.launches;
    result_.launches_ended = counts.launches_ended;
    result_.met_a_limit = counts.limits > 0;
    result_.pause_ran_out = counts.pause_ran_out;
    result_.firings = run_directory_.run_record().FiringsOf(request_.settings.faults);
    for (faults::Firings& firings : result_.firings) {
      if (firings.first) firings.first->tests = tests_.NamesOf(firings.first->call.test);
    }
    if (request_.settings.crash_report)
      result_.demise = run_directory_.run_record().crash_report.Read();
    if (request_.settings.sites) {
      result_.sites = run_directory_.sites().Sites();
      if (run_directory_.sites().IsFull()) Hear({Notice::Kind::kUnchecked, faults::kTooManySites});
    }

    if (const uint64_t errors = counts.errors; errors > failures_)
      Fail(Count(errors - failures_, "more failure") + " could not be passed on");
    for (Finding& finding : receiver_.Finish(result_.ending.process, result_.ending.Succeeded())) {
      Resolve(finding);
      (tests_.Excuses(finding) ? result_.excused : result_.findings).push_back(std::move(finding));
    }
    CheckDelivery();
    if (request_.is_judged) AddWhatWentUnchecked(request_.settings, result_);
    if (request_.settings.trace) ReadTrace();
    if (request_.on_end) request_.on_end(folder_.path());
    if (request_.settings.survey) result_.survey = icd::SurveyFile::Read(folder_.path(), origins_);
    return std::move(result_);
  }

 private:
  void Resolve(Finding& finding) {
    report::Resolve(finding);
    tests_.Name(finding);
    if (tests_.LacksPlugIn(finding))
      Remark(
          "note: pytest has not loaded clrig's plug-in from PYTHONPATH, so no test fails for a "
          "finding, and no marker applies");
  }

  void Listen() {
    if (desk_) desk_->Reset();
    for (const Notice& notice : run_directory_.Receive()) Hear(notice);
    if (request_.on_finding) {
      for (Finding& finding : receiver_.TakeNew()) {
        Resolve(finding);
        if (!tests_.Excuses(finding)) request_.on_finding(finding);
      }
    }
    if (request_.on_tick) request_.on_tick();
  }

  void Hear(const Notice& notice) {
    switch (notice.kind) {
      case Notice::Kind::kFinding:
        receiver_.Receive(notice);
        break;
      case Notice::Kind::kError:
        ++failures_;
        Fail(notice.text);
        break;
      case Notice::Kind::kLimit:
        Remark("a limit of clrig, not a fault of the program: " + notice.text);
        break;
      case Notice::Kind::kUnchecked:
        result_.findings.push_back(report::NotChecked(notice.text));
        if (request_.on_finding) request_.on_finding(result_.findings.back());
        break;
      case Notice::Kind::kDevice:
        result_.real_devices.insert(notice.text);
        break;
      case Notice::Kind::kOrigin:
        origins_.push_back(notice);
        break;
      case Notice::Kind::kCounter:
        break;
      case Notice::Kind::kRuntime:
        Remark(
            "note: clrig cannot read the lines of " + notice.text +
            ", so places are those of its native code, and calls from different lines look alike");
        break;
      case Notice::Kind::kTest:
        tests_.Begin(notice);
        break;
      case Notice::Kind::kExcuse:
        if (const auto excuse = TryDecode<icd::Excuse>(notice.text)) tests_.Add(*excuse);
        break;
      case Notice::Kind::kQuestion:
        if (desk_) desk_->Answer(notice, VerdictOn(notice));
        break;
    }
  }

  std::string VerdictOn(const Notice& notice) {
    const auto question = TryDecode<icd::Question>(notice.text).value_or(icd::Question());
    std::vector<Finding> findings = receiver_.TakeOfTest(question.test);
    for (Finding& finding : findings) Resolve(finding);
    return tests_.Judge(question, findings, request_.fails_a_test);
  }

  void CheckDelivery() {
    using Access = icd::RunDirectory::Access;
    const Access access = run_directory_.access();
    if (access == Access::kRemoved) {
      result_.findings.push_back(report::NotChecked(
          "the program removed clrig's temporary folder, so any process that started afterwards "
          "went unchecked"));
    }
    if (access == Access::kFailed) Break("a process of the program could not join the run");
    if (run_directory_.counts().lost_notices > 0 ||
        receiver_.HasLostAny(result_.ending.Succeeded()))
      Break("findings may be lost, because the temporary folder had no room for them");
  }

  // A failure of clrig's own, which the report must show as well.
  void Break(const std::string& cause) {
    result_.met_a_limit = true;
    Hear({Notice::Kind::kLimit, cause});
    result_.findings.push_back(report::NotChecked(cause));
  }

  void ReadTrace() {
    result_.trace = trace::ReadChunks(folder_.path());
    if (result_.calls > 0 && std::ranges::all_of(result_.trace, &std::string::empty))
      Remark("warning: the timeline is empty, because its log could not be kept");
  }

  // A failure of which the simulator told no checker, and so has no place.
  void Fail(const std::string& message) {
    if (!request_.settings.check) return;
    result_.findings.push_back(
        report::NewFinding(report::Rule::kKernelFailed, Severity::kError, message));
    if (request_.on_finding) request_.on_finding(result_.findings.back());
  }

  void Remark(const std::string& text) {
    if (std::ranges::find(result_.remarks, text) != result_.remarks.end()) return;
    result_.remarks.push_back(text);
    if (request_.on_remark) request_.on_remark(text);
  }

  const RunRequest& request_;
  const RunEnvironment folder_;
  icd::RunDirectory run_directory_;
  icd::FindingReceiver receiver_{run_directory_};
  std::optional<coverage::Record> coverage_;
  std::optional<icd::VerdictDesk> desk_;
  TestLedger tests_;
  std::vector<Notice> origins_;
  uint64_t failures_ = 0;
  RunResult result_;
};

}  // namespace

RunResult RunOnce(const RunRequest& request) { return Run(request).ToItsEnd(); }

}  // namespace clrig::internal::cli
