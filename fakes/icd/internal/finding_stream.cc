#include "clrig/fakes/icd/internal/finding_stream.h"

#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <utility>

#include "clrig/fakes/report/internal/modules.h"
#include "clrig/fakes/report/internal/wire.h"

namespace clrig::internal::icd {
namespace {

using report::Due;
using Ticket = report::Sink::Ticket;

// Counts for whatever comes after the others are used up.
constexpr Ticket kSpareCounter = 0;

// The values of an exit counter. One that is killed, or calls _exit, leaves it unknown.
constexpr int64_t kExitUnknown = 0;
constexpr int64_t kExitClean = 1;
constexpr int64_t kExitFailed = 2;

Ticket NewCounter(const Channel& channel, Due due) {
  // Would-be leaks must leave room for what has happened.
  const uint64_t limit = due == Due::kAtOnce ? Channel::kCounters : Channel::kCounters / 2;
  std::atomic<uint64_t>& used = channel.counts().counters;
  const uint64_t counter = used < limit ? ++used : limit;
  if (counter < limit) return static_cast<Ticket>(counter);
  if (!channel.counts().counters_ran_out.exchange(true)) {
    channel.Send({Notice::Kind::kWarning,
                  "the program calls OpenCL from too many places; later findings may be missed"});
  }
  return kSpareCounter;
}

struct ExitNote {
  pid_t process;
  std::atomic<int64_t>& counter;
};

void NoteExit(int status, void* argument) {
  const std::unique_ptr<ExitNote> note(static_cast<ExitNote*>(argument));
  // A forked child inherits its parent's handlers.
  if (note->process == getpid()) note->counter = status == 0 ? kExitClean : kExitFailed;
}

}  // namespace

FindingSender::FindingSender(const Channel& channel)
    : channel_(channel), process_(getpid()), exit_counter_(NewCounter(channel, Due::kAtEnd)) {
  on_exit(NoteExit, new ExitNote{process_, channel.counter(exit_counter_)});
}

Ticket FindingSender::Enter(Finding finding, Due due) {
  Ticket counter = NewCounter(channel_, due);
  if (counter == kSpareCounter) return counter;
  channel_.counter(counter) = static_cast<int64_t>(finding.count);
  report::FindModules(finding);
  report::WireWriter wire;
  pid_t process = process_;
  Ticket exit_counter = exit_counter_;
  wire(finding, due, process, counter, exit_counter);
  const bool sent = channel_.Send({Notice::Kind::kFinding, wire.text()});
  // Such a notice is counted and printed even when it cannot be sent.
  if (!sent && due == Due::kAtOnce && finding.severity == Severity::kError)
    channel_.Send({Notice::Kind::kError, "error[" + finding.rule + "]: " + finding.message});
  return counter;
}

void FindingSender::Add(Ticket ticket, int64_t count) {
  channel_.counter(ticket).fetch_add(count, std::memory_order_relaxed);
}

void FindingReceiver::Receive(const std::string& text) {
  Entry entry;
  report::WireReader wire(text);
  wire(entry.finding, entry.due, entry.process, entry.counter, entry.exit_counter);
  entry.finding.process = entry.process;
  if (!wire.failed()) entries_.push_back(std::move(entry));
}

void FindingReceiver::AppendIfCounted(const Entry& entry, std::vector<Finding>& findings) const {
  const int64_t count = channel_.counter(entry.counter);
  if (count > 0) findings.emplace_back(entry.finding).count = static_cast<uint64_t>(count);
}

std::vector<Finding> FindingReceiver::TakeNew() {
  std::vector<Finding> findings;
  for (Entry& entry : entries_) {
    if (entry.due != Due::kAtOnce || entry.taken) continue;
    const size_t before = findings.size();
    AppendIfCounted(entry, findings);
    entry.taken = findings.size() > before;
  }
  return findings;
}

bool FindingReceiver::IsDue(const Entry& entry, pid_t first_process, bool succeeded) const {
  if (entry.due == Due::kAtOnce || entry.due == Due::kAtEnd) return true;
  if (entry.process != first_process) {
    const int64_t exit = channel_.counter(entry.exit_counter);
    // A worker that is killed, or still runs, has neither failed nor had its chance to tidy up.
    if (exit == kExitUnknown && succeeded) return false;
    succeeded = exit == kExitClean;
  }
  if (succeeded) return entry.due == Due::kAtCleanEnd;
  // What might explain a failure need not, once a fault has been injected.
  return entry.due == Due::kAtFailedEnd && !channel_.logbook().HasFired();
}

std::vector<Finding> FindingReceiver::Finish(pid_t first_process, bool succeeded) const {
  std::vector<Finding> findings;
  for (const bool at_once : {true, false}) {
    for (const Entry& entry : entries_) {
      if ((entry.due == Due::kAtOnce) == at_once && IsDue(entry, first_process, succeeded))
        AppendIfCounted(entry, findings);
    }
  }
  return findings;
}

}  // namespace clrig::internal::icd
