#include "clrig/fakes/icd/finding_stream.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <set>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/report/latest_call.h"
#include "clrig/fakes/report/modules.h"
#include "clrig/fakes/report/not_checked.h"

namespace clrig::internal::icd {
namespace {

using report::Due;
using Ticket = report::Sink::Ticket;

// Findings that could not be sent share these. Most are would-be leaks, whose counts fall again.
Counter CounterOfLost(Due due) { return static_cast<Counter>(due); }

constexpr Counter kUnreadCounter = RunDirectory::kSpareCounters - 1;

// The values of an exit counter. One that is killed, or calls _exit, leaves it unknown.
constexpr int64_t kExitUnknown = 0;
constexpr int64_t kExitClean = 1;
constexpr int64_t kExitFailed = 2;

// The test whose verdict it may belong in, or 0.
Counter JudgedTestOf(const Finding& finding, Due due) {
  const bool depends_on_end = (due != Due::kAtOnce && due != Due::kAtEnd) || finding.rule == "leak";
  return depends_on_end ? 0 : report::TestOf(finding);
}

Finding Unjudged(Finding dropped) {
  Finding finding =
      report::NotChecked("a child process was killed, called _exit or still runs, so a possible " +
                             dropped.rule + " in it was not judged",
                         "release the child's objects, or let it end with exit; and wait for it");
  finding.calls = std::move(dropped.calls);
  finding.process = dropped.process;
  return finding;
}

struct ExitNote {
  pid_t process;
  std::atomic<int64_t>& counter;
};

void NoteExit(int status, void* argument) {
  const std::unique_ptr<ExitNote> note(static_cast<ExitNote*>(argument));
  // A forked child inherits its parent's handlers.
  if (note->process == getpid()) note->counter = status == 0 ? kExitClean : kExitFailed;
  // It does nothing, but shows the command's file watch whether a signal has ended an earlier call.
  if (status != 0) TEMP_FAILURE_RETRY(fchmod(-1, 0));
}

}  // namespace

FindingSender::FindingSender(const RunDirectory& run_directory)
    : run_directory_(run_directory),
      process_(getpid()),
      exit_counter_(run_directory.Send({Notice::Kind::kCounter}).value_or(kUnreadCounter)) {
  // Later there may be no descriptor with which to look it up.
  report::ExecutablePath();
  on_exit(NoteExit, new ExitNote{process_, run_directory.counter(exit_counter_)});
}

Ticket FindingSender::Enter(Finding finding, Due due) {
  report::FindModules(finding);
  const Counter test = JudgedTestOf(finding, due);
  const std::string entry = Encoded(due, process_, Ticket{exit_counter_}, test, finding);
  const auto count = static_cast<int64_t>(finding.count);
  if (const auto counter = run_directory_.Send({Notice::Kind::kFinding, entry}, count)) {
    if (test != 0) ++run_directory_.counts().findings_of_tests;
    return *counter;
  }
  Add(CounterOfLost(due), count);
  return CounterOfLost(due);
}

void FindingSender::Add(Ticket ticket, int64_t count) {
  run_directory_.counter(ticket).fetch_add(count, std::memory_order_relaxed);
}

void FindingReceiver::Receive(const Notice& notice) {
  std::optional<Entry> entry = TryDecode<Entry>(notice.text);
  if (!entry || entry->exit_counter > notice.counter) {
    ++run_directory_.counts().lost_notices;
    return;
  }
  entry->counter = notice.counter;
  if (entry->due == Due::kAtOnce) untaken_.push_back(entries_.size());
  if (entry->test != 0) untaken_of_tests_[entry->test].push_back(entries_.size());
  entries_.push_back(*entry);
}

Finding FindingReceiver::FindingOf(const Entry& entry) const {
  std::string_view text = run_directory_.TextOf(entry.counter);
  text.remove_prefix(std::min(text.size(), Encoded(entry).size()));
  Finding finding = TryDecode<Finding>(text).value_or(
      report::NotChecked("the program has written over a finding"));
  finding.process = entry.process;
  return finding;
}

void FindingReceiver::AppendIfCounted(const Entry& entry, std::vector<Finding>& findings) const {
  const int64_t count = run_directory_.counter(entry.counter);
  if (count > 0) findings.emplace_back(FindingOf(entry)).count = static_cast<uint64_t>(count);
}

std::vector<Finding> FindingReceiver::TakeNew() { return TakeCounted(untaken_); }

std::vector<Finding> FindingReceiver::TakeOfTest(Counter test) {
  return TakeCounted(untaken_of_tests_[test]);
}

std::vector<Finding> FindingReceiver::TakeCounted(std::vector<size_t>& indices) const {
  std::vector<Finding> findings;
  std::erase_if(indices, [&](size_t index) {
    const size_t before = findings.size();
    AppendIfCounted(entries_[index], findings);
    return findings.size() > before;
  });
  return findings;
}

bool FindingReceiver::HasUnknownEnd(const Entry& entry, pid_t first_process) const {
  return entry.process != first_process &&
         run_directory_.counter(entry.exit_counter) == kExitUnknown;
}

bool FindingReceiver::IsDue(const Entry& entry, pid_t first_process, bool succeeded) const {
  if (entry.due == Due::kAtOnce || entry.due == Due::kAtEnd) return true;
  // A worker that is killed, or still runs, has neither failed nor had its chance to tidy up.
  if (succeeded && HasUnknownEnd(entry, first_process)) return false;
  if (entry.process != first_process)
    succeeded = run_directory_.counter(entry.exit_counter) == kExitClean;
  if (succeeded) return entry.due == Due::kAtCleanEnd;
  // What might explain a failure need not, once a fault has been injected.
  return entry.due == Due::kAtFailedEnd && !run_directory_.run_record().HasFired();
}

std::vector<Finding> FindingReceiver::Finish(pid_t first_process, bool succeeded) const {
  std::vector<Finding> findings;
  for (const bool at_once : {true, false}) {
    for (const Entry& entry : entries_) {
      if ((entry.due == Due::kAtOnce) == at_once && IsDue(entry, first_process, succeeded))
        AppendIfCounted(entry, findings);
    }
  }
  std::set<pid_t> unjudged;
  for (const Entry& entry : entries_) {
    if (succeeded && HasUnknownEnd(entry, first_process) &&
        !IsDue(entry, first_process, succeeded) && run_directory_.counter(entry.counter) > 0 &&
        unjudged.insert(entry.process).second)
      findings.push_back(Unjudged(FindingOf(entry)));
  }
  return findings;
}

bool FindingReceiver::HasLostAny(bool succeeded) const {
  const auto lost = [this](Due due) { return run_directory_.counter(CounterOfLost(due)) > 0; };
  return lost(Due::kAtOnce) || lost(Due::kAtEnd) ||
         lost(succeeded ? Due::kAtCleanEnd : Due::kAtFailedEnd);
}

}  // namespace clrig::internal::icd
