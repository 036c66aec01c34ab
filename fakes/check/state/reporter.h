// Folds repeats before they reach the sink, so that a finding is put into words only once.

#ifndef CLRIG_FAKES_CHECK_STATE_REPORTER_H_
#define CLRIG_FAKES_CHECK_STATE_REPORTER_H_

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/rules.h"
#include "clrig/fakes/report/sink.h"
#include "fakes/check/calls/call_outcome.h"

namespace clrig::internal::check {

using report::Due;
using report::Rule;

// Findings with equal keys are repeats.
struct Key {
  auto Fields() const { return std::tuple(place, other_place, rule, severity, due); }
  friend bool operator<(const Key& a, const Key& b) { return a.Fields() < b.Fields(); }

  Rule rule;
  Severity severity;
  uintptr_t place;  // a call stack's id
  uintptr_t other_place = 0;
  Due due = Due::kAtOnce;
};

// Needs the checker's lock.
class Reporter {
 public:
  using Ticket = report::Sink::Ticket;

  explicit Reporter(report::Sink& sink) : sink_(&sink) {}

  // Counts the finding. The first time, `describe` fills in its message, objects, calls and fix.
  template <class Describe>
  Ticket Report(const Key& key, const Describe& describe, uint64_t count = 1) {
    if (key.severity == Severity::kError) CallOutcome::NoteExplained();
    if (const auto known = tickets_.find(key); known != tickets_.end()) {
      Add(known->second, static_cast<int64_t>(count));
      return known->second;
    }
    Finding finding = report::NewFinding(key.rule, key.severity, "");
    finding.count = count;
    describe(finding);
    return tickets_[key] = sink_ == nullptr ? 0 : sink_->Enter(std::move(finding), key.due);
  }

  // For one that the simulator has put into words.
  void Report(Finding finding);

  // A budget has run out at this call, or the checker cannot see something. `what` is left
  // unchecked.
  template <class What>
  void NotChecked(const report::Site& site, const What& what, const char* fix) {
    Report(
        {Rule::kNotChecked, Severity::kWarning, site.stack.id(), reinterpret_cast<uintptr_t>(fix)},
        [&](Finding& finding) {
          finding.message = what();
          finding.calls = {site.As("at")};
          finding.fix = fix;
        });
  }

  void Add(Ticket ticket, int64_t count) {
    if (sink_ != nullptr && count != 0) sink_->Add(ticket, count);
  }

  // What comes next is put into words anew.
  void Forget() {
    tickets_.clear();
    worded_.clear();
  }

  // Callbacks may still come when the sink has gone.
  void Close() { sink_ = nullptr; }

 private:
  report::Sink* sink_;
  std::map<Key, Ticket> tickets_;
  std::map<std::string, Ticket> worded_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_STATE_REPORTER_H_
