// What the tags of a launch's undefined values stand for.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_CAUSES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_CAUSES_H_

#include <compare>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "fakes/engine/llvm/helper/machine.h"

namespace clrig::internal::helper {

// Thread-safe.
class Causes {
 public:
  static constexpr uint32_t kNoSite = UINT32_MAX;

  struct Cause {
    friend auto operator<=>(const Cause&, const Cause&) = default;

    uint32_t tag = 0;                     // the host's, or a private variable's; or else:
    uint64_t object = Bounds::kNoObject;  // local memory, or what was read outside
    uint32_t read_outside = kNoSite;
    uint32_t asked_absent = kNoSite;
    uint32_t stored_by = kNoSite;
    const UndefinedCause* streamed = nullptr;  // in another kernel
  };

  void Clear();
  uint32_t TagOf(const Cause& cause);
  Cause Of(uint32_t tag);
  UndefinedCause Describe(uint32_t tag, const Plan& plan);

 private:
  std::mutex mutex_;
  std::map<Cause, uint32_t> tags_;
  std::vector<Cause> all_;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_CAUSES_H_
