// Where a process was when it crashed, or was stopped for taking too long.

#ifndef CLRIG_FAKES_FAULTS_CRASH_REPORT_H_
#define CLRIG_FAKES_FAULTS_CRASH_REPORT_H_

#include <atomic>
#include <csignal>
#include <cstdint>
#include <vector>

#include "clrig/fakes/faults/stack_note.h"

namespace clrig::internal::faults {

// Ends a process that hangs. One that listens first says where it is. Few libraries take this one
// over.
inline constexpr int kHangSignal = SIGVTALRM;

struct Demise {
  enum class Kind : uint8_t {
    kSilence,
    kPassedOn,  // to the program's own handler, which may have coped
    kFatal,
    kSanitizer,  // it has printed a report, and ends the process
  };

  Kind kind = Kind::kSilence;
  int signal = 0;
  bool in_main_thread = false;
  bool with_exception = false;          // one was being handled, as it is when none has caught it
  std::vector<Finding::Frame> stack{};  // not resolved
};

// A Demise as plain data, and silence when it is all zeros.
struct CrashReport {
  void Clear() { kind = Demise::Kind::kSilence; }
  Demise Read() const;

  std::atomic<Demise::Kind> kind;
  int signal;
  bool in_main_thread;
  bool with_exception;
  StackNote stack;
};

// From now on, this process and its forks write to `words`, and leave no core file. Signals still
// reach the handlers that they have now.
void ListenForCrashes(CrashReport& words);

// A hang is then looked for in this thread, if it still lives.
void SuspectThisThread();

bool HasSanitizer();

}  // namespace clrig::internal::faults

#endif  // CLRIG_FAKES_FAULTS_CRASH_REPORT_H_
