// Findings on their way from the program's processes to the command. Each is sent once, with a
// counter in shared memory, so that nothing is left to do when a process ends or crashes.

#ifndef CLRIG_FAKES_ICD_FINDING_STREAM_H_
#define CLRIG_FAKES_ICD_FINDING_STREAM_H_

#include <sys/types.h>

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "clrig/fakes/icd/run_directory.h"
#include "clrig/fakes/report/sink.h"

namespace clrig::internal::icd {

// One for each process. `run directory` must last until the process ends.
class FindingSender final : public report::Sink {
 public:
  explicit FindingSender(const RunDirectory& run_directory);

  Ticket Enter(Finding finding, report::Due due) override;
  void Add(Ticket ticket, int64_t count) override;

 private:
  const RunDirectory& run_directory_;
  const pid_t process_;
  const Ticket exit_counter_;  // tells how the process ended
};

// The command's end. What it returns has modules and addresses, and is not yet resolved.
class FindingReceiver {
 public:
  explicit FindingReceiver(const RunDirectory& run_directory) : run_directory_(run_directory) {}

  // Takes a notice of the kind kFinding.
  void Receive(const Notice& notice);

  // Those due at once that have happened, and were not returned before.
  std::vector<Finding> TakeNew();

  // Those of a test that have happened and were not returned here before, but for leaks and others
  // that depend on how the program ends.
  std::vector<Finding> TakeOfTest(Counter test);

  // All that stand once the program's first process has ended, with their last counts. Those that
  // depend on a child's unknown end give way to a warning that says so.
  std::vector<Finding> Finish(pid_t first_process, bool succeeded) const;

  // Whether one that would stand has not arrived.
  bool HasLostAny(bool succeeded) const;

 private:
  // Most are would-be leaks that never count, so the finding stays in the shared file.
  struct Entry {
    static auto Fields(auto& self) {
      return std::tie(self.due, self.process, self.exit_counter, self.test);
    }

    report::Due due{};
    pid_t process = 0;
    report::Sink::Ticket counter = 0;
    report::Sink::Ticket exit_counter = 0;
    Counter test = 0;  // in whose verdict it may belong
  };

  bool HasUnknownEnd(const Entry& entry, pid_t first_process) const;
  bool IsDue(const Entry& entry, pid_t first_process, bool succeeded) const;
  Finding FindingOf(const Entry& entry) const;
  void AppendIfCounted(const Entry& entry, std::vector<Finding>& findings) const;
  std::vector<Finding> TakeCounted(std::vector<size_t>& indices) const;

  const RunDirectory& run_directory_;
  std::vector<Entry> entries_;
  std::vector<size_t> untaken_;  // the entries that TakeNew may yet return
  std::map<Counter, std::vector<size_t>> untaken_of_tests_;
};

}  // namespace clrig::internal::icd

#endif  // CLRIG_FAKES_ICD_FINDING_STREAM_H_
