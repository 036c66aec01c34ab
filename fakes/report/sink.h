// Where findings go: a list in this process, or the clrig command in another.
//
// Each is entered once and then only counted, which is cheap and outlasts a crash. A count may also
// fall: every object that is made counts as a leak until it is released.

#ifndef CLRIG_FAKES_REPORT_SINK_H_
#define CLRIG_FAKES_REPORT_SINK_H_

#include <cstdint>

#include "clrig/fakes/report/finding.h"

namespace clrig::internal::report {

// When a finding with a count above zero is reported.
enum class Due {
  kAtOnce,
  kAtEnd,        // however the program ends
  kAtCleanEnd,   // if it succeeds
  kAtFailedEnd,  // if it does not
};

// Thread-safe. Neither member throws, or makes an OpenCL call.
class Sink {
 public:
  using Ticket = uint32_t;

  virtual ~Sink() = default;

  // The count starts at `finding.count`, which may be zero. Frames hold only their addresses.
  virtual Ticket Enter(Finding finding, Due due) = 0;

  virtual void Add(Ticket ticket, int64_t count) = 0;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_SINK_H_
