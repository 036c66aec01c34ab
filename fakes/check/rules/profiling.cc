// Times that are asked for before they are there. Rule: profiling-too-early.

#include <array>
#include <memory>

#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {
namespace {

// Until that time has been read.
struct EarlyQuery {
  cl_profiling_info time;
  std::array<Ticket, 2> tickets;
};

class Profiling final : public RuleFamily {
 public:
  using RuleFamily::RuleFamily;

  // Asking again until the times are there is a legal way to poll. So is doing without them, which
  // a program that succeeds may have done.
  void TimeAsked(Command& command, cl_profiling_info time, cl_int code) override {
    const auto* const early = command.slots.Find<EarlyQuery>();
    if (code == CL_SUCCESS && early != nullptr && early->time == time) {
      for (const Ticket ticket : early->tickets) reporter_.Add(ticket, -1);
      command.slots.Drop<EarlyQuery>();
    }
    const bool is_profiled =
        command.queue && (command.queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0;
    if (code != CL_PROFILING_INFO_NOT_AVAILABLE || !is_profiled) return;
    // Otherwise the command has failed.
    CallOutcome::NoteExplained();
    if (command.IsKnownComplete() || early != nullptr) return;
    const Site site = report::CallScope::Current();
    const auto report = [&](Severity severity, Due due) {
      return reporter_.Report(
          {Rule::kProfilingTooEarly, severity, site.stack.id(), command.site.stack.id(), due},
          [&](Finding& finding) {
            finding.message = "the times of " + command.Name() +
                              " are read before it is complete, so the query fails";
            finding.calls = {site.As("read by"), command.As("enqueued by")};
            finding.fix = "wait for the event first, with clWaitForEvents or clFinish";
          });
    };
    command.slots.Get<EarlyQuery>() = {time,
                                       {report(Severity::kError, Due::kAtFailedEnd),
                                        report(Severity::kWarning, Due::kAtCleanEnd)}};
  }
};

}  // namespace

std::unique_ptr<RuleFamily> MakeProfiling(RuleContext& context) {
  return std::make_unique<Profiling>(context);
}

}  // namespace clrig::internal::check
