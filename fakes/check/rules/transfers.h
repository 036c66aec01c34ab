// The host's side of non-blocking transfers. Rules: write-source-changed, read-not-waited.

#ifndef CLRIG_FAKES_CHECK_RULES_TRANSFERS_H_
#define CLRIG_FAKES_CHECK_RULES_TRANSFERS_H_

#include <set>

#include "fakes/check/state/access_map.h"
#include "fakes/check/state/command.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

// Keeps a checksum of each pending write's source, for as long as no command may change it. On the
// simulator it does so for the start of a read's destination too, until the read runs. Needs the
// checker's lock.
class Transfers {
 public:
  Transfers(Reporter& reporter, const AccessMap& host, bool simulated)
      : reporter_(reporter), host_(host), simulated_(simulated) {}

  // `source_is_shared` if its source backs a memory object too.
  void Issued(Command& command, bool source_is_shared);
  void Completed(Command& command, bool certain);
  void Done(Command& command);

  // A poll frees the command's own pointer.
  void Polled(Command& command);

  // From now on the driver may change these addresses.
  void StopWatching(Range addresses);

  // False, after a finding, if the host's memory is no longer there.
  bool MayRun(Command& command, bool awaited);

 private:
  void Watch(Command& command, const Access& source);
  void WatchRead(Command& command, const Access& destination, bool is_shared);
  void Verify(Command& command, bool only_polled);
  void ReportDestination(const Command& command);
  void Forget(Command& command);
  void Doubt(const Command& command);
  void Report(const Command& command, bool freed, bool only_polled);

  Reporter& reporter_;
  const AccessMap& host_;
  const bool simulated_;
  RangeIndex<Command*> sources_;
  Range doubted_;            // around all that commands may write which were only given up on
  bool has_mapped_ = false;  // so a source may lie in pages that the simulator protects

  // Pending commands that write the host's memory without an access to show for it.
  std::set<const Command*> unsettling_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_TRANSFERS_H_
