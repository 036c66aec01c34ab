// What the clrig command shares with every process of the program that it runs: settings one way,
// counts and notices the other.
//
// It is a folder, named by an environment variable. So it serves child processes whatever
// descriptors they close, and what a process has sent outlasts its crash.

#ifndef CLRIG_FAKES_ICD_INTERNAL_CHANNEL_H_
#define CLRIG_FAKES_ICD_INTERNAL_CHANNEL_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clrig/fakes/faults/fault.h"
#include "clrig/fakes/faults/internal/logbook.h"
#include "clrig/fakes/faults/internal/site_sampler.h"
#include "clrig/fakes/sim/simulator.h"

namespace clrig::internal::icd {

inline constexpr const char* kChannelVariable = "CLRIG_CHANNEL";

struct Settings {
  // Nothing for the loader's own drivers.
  std::optional<SimulatorOptions> simulator;

  bool check = true;
  bool trace = false;   // each process leaves a log for a timeline in the folder
  bool survey = false;  // and notes there what another schedule could change

  FaultPlan faults{};       // without predicates, and at most Logbook::kMostFaults
  bool sites = false;       // the calls are surveyed for a sweep
  bool last_words = false;  // a process that crashes says where
};

struct Notice {
  enum class Kind : char {
    kError,    // the program's fault
    kLimit,    // clrig's own
    kWarning,  // not a finding, but worth knowing
    kDevice,   // the name of a real device that the program uses
    kFinding,  // as a FindingSender writes it
  };

  Kind kind;
  std::string text;
};

// Sums over all processes, in memory that they share.
struct Counts {
  std::atomic<uint64_t> processes;
  std::atomic<uint64_t> calls;
  std::atomic<uint64_t> launches;
  std::atomic<uint64_t> launches_ended;  // counted only on the simulator
  std::atomic<uint64_t> errors;
  std::atomic<uint64_t> limits;
  std::atomic<uint64_t> counters;  // how many are in use
  std::atomic<bool> counters_ran_out;
  std::atomic<bool> pause_ran_out;
};

// Both ways of opening one throw std::runtime_error.
class Channel {
 public:
  static constexpr uint32_t kCounters = 1U << 20U;

  // The command's end. `folder` is an absolute path to a folder of the caller's.
  static Channel Create(const std::string& folder, const Settings& settings);

  // A process's end.
  static Channel Join(const std::string& folder);

  const std::string& folder() const { return folder_; }
  Settings ReadSettings() const;
  Counts& counts() const;

  // In shared memory too, and zero at first.
  std::atomic<int64_t>& counter(uint32_t index) const;
  faults::Logbook& logbook() const;
  faults::SiteSurvey& sites() const;

  // Thread-safe, and takes no lock. Counts every error and limit, but passes on only the first
  // thousand of each. Returns false if the folder is gone or full; a message for the user then goes
  // to standard error.
  bool Send(const Notice& notice) const;

  // What has been sent since the last call.
  std::vector<Notice> Receive();

 private:
  class File;

  struct Shared;

  struct Unmap {
    void operator()(Shared* shared) const;
  };

  explicit Channel(std::string folder);

  std::string folder_;
  std::unique_ptr<Shared, Unmap> shared_;
  std::shared_ptr<const File> notices_;  // the command keeps it open
  size_t received_bytes_ = 0;
};

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_INTERNAL_CHANNEL_H_
