// The host's side of non-blocking transfers. Rules: write-source-changed, read-not-waited.

#ifndef CLRIG_FAKES_CHECK_RULES_TRANSFERS_H_
#define CLRIG_FAKES_CHECK_RULES_TRANSFERS_H_

#include <set>

#include "fakes/check/rules/host_pointers.h"
#include "fakes/check/state/access_map.h"
#include "fakes/check/state/command.h"
#include "fakes/check/state/reporter.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

// Keeps a checksum of each pending write's source, for as long as no command may change it. On the
// simulator it does so for the start of a read's destination too, until the read runs. Needs the
// checker's lock.
class Transfers final : public RuleFamily {
 public:
  Transfers(RuleContext& context, const AccessMap& host, const HostPointers& host_pointers)
      : RuleFamily(context), host_(host), host_pointers_(host_pointers) {}

  void Issued(Command& command) override;
  bool WillRun(Command& command, bool awaited) override;
  bool Needs(const Command& command) const override;
  void Completed(Command& command, bool certain) override;
  void Done(Command& command) override;

  // A poll frees the command's own pointer.
  void Polled(Command& command);

  // From now on the driver may change these addresses.
  void StopWatching(Range addresses);

 private:
  void Watch(Command& command, const Access& source);
  void WatchRead(Command& command, const Access& destination, bool is_shared);
  void Verify(Command& command, bool only_polled);
  void ReportDestination(const Command& command);
  void Forget(Command& command);
  void Doubt(const Command& command);
  void Report(const Command& command, bool freed, bool only_polled);

  const AccessMap& host_;
  const HostPointers& host_pointers_;
  RangeIndex<Command*> sources_;
  Range doubted_;            // around all that commands may write which were only given up on
  bool has_mapped_ = false;  // so a source may lie in pages that the simulator protects

  // Pending commands that write the host's memory without an access to show for it.
  std::set<const Command*> unsettling_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_TRANSFERS_H_
