// Buffers that have a copy on the host and one on the device, as under an FPGA's runtime. Rules:
// missing-migration, and for a migration write-source-changed, read-not-waited and
// use-after-release.

#ifndef CLRIG_FAKES_CHECK_RULES_MIGRATIONS_H_
#define CLRIG_FAKES_CHECK_RULES_MIGRATIONS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "clrig/fakes/model/byte_set.h"
#include "fakes/check/rules/host_pointers.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

// What a launch may leave in the device's copy, while the host has a pointer to its own.
struct DeviceResult {
  Range range{};
  size_t argument = 0;
  bool is_used = false;   // a later command takes it to the host, or works on it
  uint64_t refusals = 0;  // as many as there were before its launch
  std::vector<Ticket> tickets{};
};

// A root's, as the commands that have been issued leave it.
struct TwoCopies {
  struct Region {
    Rect rect;
    bool writes;
  };

  std::map<size_t, Region> maps;  // by their pointers; the latest at each counts
  ByteSet unsent;                 // what the host's copy has that the device's lacks
  bool device_has_more = false;   // perhaps
  std::vector<std::shared_ptr<DeviceResult>> results;  // none is used

  std::weak_ptr<Command> sender;  // the latest to take bytes to the device
  Range sent{};
};

// It must hear of a command before the other families, since it settles whether a migration
// writes. Needs the checker's lock.
class Migrations final : public RuleFamily {
 public:
  Migrations(RuleContext& context, HostPointers& host_pointers)
      : RuleFamily(context), host_pointers_(host_pointers) {}

  static void Created(Memory& root);

  // Once the call of a lasting map has returned `address` for `rect` of the memory.
  void Mapped(Memory& memory, const Rect& rect, cl_map_flags flags, size_t address);

  // Ends the map at this address. Returns its bytes if the unmap sends them to the device.
  static std::optional<Rect> Unmapped(Memory& memory, size_t address);

  // A call has been refused, so the program may have given up on the results that it has asked for.
  void ExcuseResults();

  void Issued(Command& command) override;
  bool WillRun(Command& command, bool awaited) override;
  bool Needs(const Command& command) const override;
  void Completed(Command& command, bool certain) override;
  void StartAnew() override { reported_.clear(); }

 private:
  void Migrate(Access& access);
  void Launch(const Access& access);
  void Transfer(const Access& access);

  void SendAlone(Access& access);
  bool Send(const Access& access);
  void Fetch(const Access& access);
  void Overwrite(const Access& access);
  void ChangeHostCopy(const Access& access);
  void CheckSent(const Access& access);
  void UseResults(const Access& access);
  void Withdraw(DeviceResult& result);

  void ReportAbsent(const Command& migration, const Memory& memory, const Command* launch);
  void ReportChangedSource(const Command& sender, const Memory& root);
  void ReportFreedCopy(const Command& command, const Memory& root);
  void ReportResult(const Access& access, const std::shared_ptr<DeviceResult>& result);

  HostPointers& host_pointers_;
  std::map<DeviceResult*, std::shared_ptr<DeviceResult>> reported_;
  uint64_t refusals_ = 0;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_MIGRATIONS_H_
