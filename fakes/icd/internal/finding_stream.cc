#include "clrig/fakes/icd/internal/finding_stream.h"

#include <unistd.h>

#include <cstdlib>
#include <iomanip>
#include <locale>
#include <memory>
#include <optional>
#include <sstream>
#include <type_traits>
#include <utility>

#include "clrig/fakes/report/internal/modules.h"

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

// Each type lists its fields once, for writing and for reading.
void Fields(auto& wire, Finding::Frame& frame) { wire(frame.module, frame.address); }
void Fields(auto& wire, Finding::Bytes& bytes) { wire(bytes.begin, bytes.end); }
void Fields(auto& wire, Finding::Object& object) { wire(object.name, object.bytes); }
void Fields(auto& wire, Finding::Call& call) {
  wire(call.role, call.function, call.queue, call.serial, call.stack);
}
void Fields(auto& wire, Finding& finding) {
  wire(finding.rule, finding.kind, finding.severity, finding.message, finding.objects,
       finding.calls, finding.fix, finding.repeat);
}

template <class Stream>
class Wire {
 public:
  explicit Wire(const std::string& text = "") : stream_(text) {
    stream_.imbue(std::locale::classic());
  }

  void operator()(auto&... values) { (Pass(values), ...); }

  bool failed() const { return stream_.fail(); }
  std::string text() const { return stream_.str(); }

 private:
  void PassWord(auto&& word) {
    if constexpr (std::is_same_v<Stream, std::istringstream>) {
      stream_ >> word;
    } else {
      stream_ << word << ' ';
    }
  }

  void Pass(std::string& text) { PassWord(std::quoted(text)); }

  template <class Value>
  void Pass(Value& value) {
    if constexpr (std::is_class_v<Value>) {
      Fields(*this, value);
    } else {
      auto number = static_cast<uint64_t>(value);
      PassWord(number);
      value = static_cast<Value>(number);
    }
  }

  template <class Value>
  void Pass(std::optional<Value>& value) {
    bool present = value.has_value();
    Pass(present);
    if (present) Pass(value ? *value : value.emplace());
  }

  template <class Value>
  void Pass(std::vector<Value>& values) {
    size_t size = values.size();
    Pass(size);
    for (size_t i = 0; i < size && !failed(); ++i)
      Pass(i < values.size() ? values[i] : values.emplace_back());
  }

  Stream stream_;
};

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
  Wire<std::ostringstream> wire;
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
  Wire<std::istringstream> wire(text);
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
  return entry.due == (succeeded ? Due::kAtCleanEnd : Due::kAtFailedEnd);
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
