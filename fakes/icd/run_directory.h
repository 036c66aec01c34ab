// What the clrig command shares with every process of the program that it runs: settings one way,
// counts and notices the other.
//
// It is a folder, named by an environment variable, with a file that each process maps. A process
// that has joined needs neither descriptors nor the folder, and what it has sent outlasts its
// crash.

#ifndef CLRIG_FAKES_ICD_RUN_DIRECTORY_H_
#define CLRIG_FAKES_ICD_RUN_DIRECTORY_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrig/fakes/base/sparse_file.h"
#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/run_record.h"
#include "clrig/fakes/faults/site_sampler.h"
#include "clrig/fakes/sim/simulator.h"

namespace clrig::internal::icd {

inline constexpr const char* kRunDirectoryVariable = "CLRIG_CHANNEL";

struct Settings {
  // Nothing for the loader's own drivers.
  std::optional<SimulatorOptions> simulator;

  bool check = true;
  bool trace = false;   // each process leaves a log for a timeline in the folder
  bool survey = false;  // and notes there what another schedule could change

  bool script_lines = true;

  bool coverage = false;  // each process counts in the folder's record

  FaultPlan faults{};         // without predicates, and at most RunRecord::kMostFaults
  bool sites = false;         // the calls are surveyed for a sweep
  bool crash_report = false;  // a process that crashes says where
};

// Names a number in shared memory.
using Counter = uint32_t;

struct Notice {
  enum class Kind : char {
    kError,      // the program's fault
    kLimit,      // clrig's own
    kUnchecked,  // what clrig had to leave unchecked, and why
    kDevice,     // the name of a real device that the program uses
    kFinding,    // as a FindingSender writes it
    kOrigin,     // of a survey's items, which name it by its counter
    kCounter,    // sent only for its counter
    kRuntime,    // the name of one whose lines cannot be read
    kTest,       // the name of one that begins; test_channel.h has these three
    kExcuse,
    kQuestion,
  };

  Kind kind;
  std::string text{};
  Counter counter = 0;  // of one that was received
};

// Sums over all processes, in memory that they share.
struct Counts {
  std::atomic<uint64_t> processes;
  std::atomic<uint64_t> calls;
  std::atomic<uint64_t> launches;
  std::atomic<uint64_t> launches_ended;  // counted only on the simulator
  std::atomic<uint64_t> errors;
  std::atomic<uint64_t> limits;
  std::atomic<uint64_t> lost_notices;      // other than findings and origins
  std::atomic<int64_t> findings_of_tests;  // that a verdict could have
  std::atomic<bool> pause_ran_out;
};

// Both ways of opening one throw std::runtime_error.
class RunDirectory {
 public:
  // Counters below this belong to no notice.
  static constexpr Counter kSpareCounters = 8;

  // The command's end. `folder` is an absolute path to a folder of the caller's.
  static RunDirectory Create(const std::string& folder, const Settings& settings);

  // A process's end.
  static RunDirectory Join(const std::string& folder);

  static bool IsIn(const std::string& folder);

  // For a process that cannot join. It needs no descriptor, and no room on the disk.
  static void NoteFailureToJoin(const std::string& folder);

  enum class Access {
    kOpen,
    kFailed,   // a process could not join
    kRemoved,  // the program has taken the files away, so no further process can
  };
  Access access() const;

  const std::string& folder() const { return folder_; }
  std::string coverage_record() const { return folder_ + "/coverage"; }
  Settings ReadSettings() const;
  Counts& counts() const;

  // In shared memory too, and zero at first.
  std::atomic<int64_t>& counter(Counter index) const;
  faults::RunRecord& run_record() const;

  // For a number that the program has passed on. Null unless a notice may have it.
  std::atomic<int64_t>* FindCounter(Counter index) const;

  // Throws std::runtime_error if there is no room for it.
  faults::SiteSurvey& sites() const;

  // Thread-safe, and takes no lock. Returns the notice's own counter, which starts at `count`, or
  // nothing if it was not sent. Counts every error and limit, but passes on only the first thousand
  // of each.
  std::optional<Counter> Send(const Notice& notice, int64_t count = 0) const;

  // What has been sent since the last call.
  std::vector<Notice> Receive() const;

  // Of a notice that was received, so that the receiver need not keep it.
  std::string_view TextOf(Counter notice) const;

 private:
  struct Shared;

  explicit RunDirectory(std::string folder);

  void* Require(size_t offset, size_t size) const;

  std::string folder_;
  std::unique_ptr<const SparseFile> file_;
  Shared* shared_;
};

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_RUN_DIRECTORY_H_
