#include "clrig/fakes/faults/trial.h"

#include <cstring>
#include <sstream>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/report/places.h"
#include "clrig/fakes/report/rules.h"

namespace clrig::internal::faults {
namespace {

using report::NewFinding;
using report::Rule;

void AddPlace(Finding& finding, const char* role, const Demise& demise) {
  if (demise.kind == Demise::Kind::kSilence) return;
  finding.calls = {{.role = role, .stack = demise.stack}};
  report::Resolve(finding);
  if (finding.calls.front().stack.empty()) finding.calls.clear();
}

}  // namespace

std::string TrialResult::Encode() const { return Encoded(*this); }

TrialResult TrialResult::Decode(const std::string& text) {
  return TryDecode<TrialResult>(text).value_or(
      TrialResult{.obstacle = "the result of a run is damaged"});
}

Finding Crashed(const std::string& subject, int signal, const Demise& demise,
                const std::string& details) {
  const std::string how =
      demise.kind == Demise::Kind::kSanitizer
          ? " is ended by a sanitizer"
          : " dies of signal " + std::to_string(signal) + " (" + strsignal(signal) + ')';
  Finding finding = NewFinding(Rule::kCrashOnError, Severity::kError,
                               subject + how + (details.empty() ? "" : '\n' + details));
  AddPlace(finding, "crashed in", demise);
  finding.fix =
      demise.kind == Demise::Kind::kSanitizer ? "repeat the run to see the sanitizer's report"
      : signal == SIGABRT
          ? "report the error to the caller, or exit with a status; an assertion or an exception "
            "out of a thread or a destructor does neither"
          : "check the call's result before its outputs are used, and undo only what was done";
  return finding;
}

Finding Hung(const std::string& subject, std::chrono::milliseconds time_limit,
             const Demise& demise) {
  std::ostringstream seconds;
  seconds.imbue(std::locale::classic());
  seconds.precision(3);
  seconds << std::chrono::duration<double>(time_limit).count();
  Finding finding = NewFinding(Rule::kHangOnError, Severity::kError,
                               subject + " does not end within " + seconds.str() + " s");
  AddPlace(finding, "stuck in", demise);
  finding.fix =
      "limit retries, stop polling at a negative status, unlock on every path, and wait only for "
      "what was started";
  return finding;
}

bool IsAboutEnding(const Finding& finding) {
  return finding.kind == Swallowed(Severity::kError, "").kind;
}

Finding Swallowed(Severity severity, const std::string& message) {
  Finding finding = NewFinding(Rule::kSwallowedError, severity, message);
  finding.fix =
      "check the code of each call and wait, and the status that a poll or a callback gets";
  return finding;
}

}  // namespace clrig::internal::faults
