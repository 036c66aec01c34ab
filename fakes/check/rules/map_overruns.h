// Accesses past an end of a mapped region, other than those that the simulator's guards see. Rule:
// map-overrun.

#ifndef CLRIG_FAKES_CHECK_RULES_MAP_OVERRUNS_H_
#define CLRIG_FAKES_CHECK_RULES_MAP_OVERRUNS_H_

#include <memory>
#include <unordered_map>

#include "fakes/check/state/command.h"
#include "fakes/check/state/reporter.h"

namespace clrig::internal::check {

// Those whose unmap has not been enqueued, by the host's addresses.
using OpenMappings = RangeIndex<std::shared_ptr<Mapping>>;

// All need the checker's lock.

// For the host's side of the current call's transfer.
void CheckOverrun(Range addresses, const OpenMappings& open, Reporter& reporter);

// The simulator cannot guard the host's own memory. So the object's bytes beside a map of that are
// compared, from when the map is complete until its unmap.
class SurroundingsWatch {
 public:
  explicit SurroundingsWatch(Reporter& reporter) : reporter_(reporter) {}

  void Begin(const Command& map);
  void Check(Mapping& mapping);

  // A command may change them: anywhere, or at these addresses.
  void Stop(Mapping& mapping);
  void Stop(Range addresses);

  // A write sends the object's own host memory, so the host meant to change that directly.
  void Sent(const Memory& root);

 private:
  struct Watched {
    Mapping* mapping;
    std::shared_ptr<HostPointer> owner;
    Range addresses;  // with the region in the middle
    uint64_t checksum;
    RangeIndex<Watched*>::Place place{};
  };

  Reporter& reporter_;
  size_t budget_ = size_t{1} << 30;  // of bytes, for comparing whole objects
  std::unordered_map<const Mapping*, Watched> watched_;
  RangeIndex<Watched*> index_;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_MAP_OVERRUNS_H_
