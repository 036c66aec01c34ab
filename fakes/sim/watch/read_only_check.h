// Sees whether a launch changes memory that kernels may only read.

#ifndef CLRIG_FAKES_SIM_WATCH_READ_ONLY_CHECK_H_
#define CLRIG_FAKES_SIM_WATCH_READ_ONLY_CHECK_H_

#include <cstddef>
#include <vector>

#include "clrig/fakes/model/byte_set.h"
#include "fakes/sim/api/launch.h"

namespace clrig::internal::sim {

// It copies such memory where an argument could write it. Large memory is copied only in part, and
// ever more rarely as launches leave it alone.
class ReadOnlyCheck {
 public:
  struct Write {
    size_t argument;
    ByteSet::Run bytes;  // from the first that changed to the last
  };

  // Just before the launch runs.
  explicit ReadOnlyCheck(const Launch& launch);

  // Just after it has run.
  std::vector<Write> Writes() const;

 private:
  struct Copy {
    size_t argument;
    std::vector<std::byte> bytes;
  };

  const Launch& launch_;
  std::vector<Copy> copies_;
};

}  // namespace clrig::internal::sim

#endif  // CLRIG_FAKES_SIM_WATCH_READ_ONLY_CHECK_H_
