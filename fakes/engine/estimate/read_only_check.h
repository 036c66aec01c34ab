// Sees whether a launch changes memory that kernels may only read.

#ifndef CLRIG_FAKES_ENGINE_ESTIMATE_READ_ONLY_CHECK_H_
#define CLRIG_FAKES_ENGINE_ESTIMATE_READ_ONLY_CHECK_H_

#include <cstddef>
#include <vector>

#include "clrig/fakes/engine/engine.h"

namespace clrig::internal::engine {

// It copies such memory where an argument could write it. Large memory is copied only in part, and
// ever more rarely as launches leave it alone.
class ReadOnlyCheck {
 public:
  // Just before the launch runs.
  explicit ReadOnlyCheck(const Launch& launch);

  // Just after it has run.
  std::vector<KernelFault> Faults() const;

 private:
  struct Copy {
    size_t argument;
    std::vector<std::byte> bytes;
  };

  const Launch& launch_;
  std::vector<Copy> copies_;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_ESTIMATE_READ_ONLY_CHECK_H_
