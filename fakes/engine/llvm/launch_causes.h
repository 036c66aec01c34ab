// Translates between the causes of undefined bytes and the tags that the helper knows them by.

#ifndef CLRIG_FAKES_ENGINE_LLVM_LAUNCH_CAUSES_H_
#define CLRIG_FAKES_ENGINE_LLVM_LAUNCH_CAUSES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "clrig/fakes/engine/engine.h"
#include "clrig/fakes/engine/llvm/helper/protocol.h"
#include "clrig/fakes/engine/undefined_map.h"
#include "fakes/engine/llvm/source_lines.h"

namespace clrig::internal::engine {

// For one launch, which must outlive it.
class LaunchCauses {
 public:
  using Cause = UndefinedMap::Cause;

  LaunchCauses(const Launch& launch, SourceLines& lines) : launch_(launch), lines_(lines) {}

  uint32_t TagOf(const Cause& cause);

  // Takes the reply's causes, and the faults that use an undefined value, which it puts into words.
  std::vector<KernelFault> TakeFrom(helper::LaunchReply& reply);

  // For a tag of the request or the reply. Throws std::out_of_range.
  const Cause& Of(uint32_t tag) const;

  // Whether a value of the launch's own variables that were never written may have left it.
  bool LeaksUnset() const { return leaks_unset_; }

 private:
  Cause Translate(const helper::UndefinedCause& seen);
  Provenance OriginOf(const helper::UndefinedCause& seen);
  KernelFault DescribeUse(const helper::SeenFault& seen);
  Provenance::Step StepAt(std::span<const helper::SourceLine> lines, const char* role);

  const Launch& launch_;
  SourceLines& lines_;
  std::map<size_t, uint32_t> tags_;  // by the cause's key
  std::vector<Cause> sent_;
  std::vector<Cause> received_;
  bool leaks_unset_ = false;
};

}  // namespace clrig::internal::engine

#endif  // CLRIG_FAKES_ENGINE_LLVM_LAUNCH_CAUSES_H_
