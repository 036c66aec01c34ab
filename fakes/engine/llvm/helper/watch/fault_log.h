// The faults that one thread has seen. It keeps only the first of each kind at each site.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_FAULT_LOG_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_FAULT_LOG_H_

#include <array>
#include <cstdint>
#include <vector>

#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

using Ids = std::array<uint64_t, 3>;

uint64_t GroupsAlong(const LaunchRequest& request, size_t dimension);
Ids GroupWithNumber(const LaunchRequest& request, uint64_t number);

// The global IDs of the work-item with that index in its group.
Ids WorkItemOf(const LaunchRequest& request, const Ids& group, uint64_t index);

class FaultLog {
 public:
  explicit FaultLog(const Scene& scene) : scene_(scene) {}

  void Clear();

  // Null if it has been noted before. Otherwise the caller may add to it, until the next call.
  SeenFault* Note(SeenFault::Kind kind, bool is_mild, const Touch& touch,
                  const std::array<int64_t, 3>& details = {});

  // For what concerns no memory.
  SeenFault* Note(SeenFault::Kind kind, bool is_mild, uint32_t site, uint64_t index,
                  const std::array<int64_t, 3>& details = {});

  // Whether or not it has been noted before.
  SeenFault& Add(SeenFault::Kind kind, bool is_mild, const Touch& touch,
                 const std::array<int64_t, 3>& details);

  // Those of the user's call, for a site in the library. None if the code has no checks.
  std::vector<SourceLine> LinesAt(uint32_t site) const;

  // Of the present group.
  Ids WorkItem(uint64_t index) const;
  Ids Group() const;

  std::vector<SeenFault>& faults() { return faults_; }

 private:
  const Scene& scene_;
  std::vector<SeenFault> faults_;
  std::vector<uint32_t> noted_;  // for each site, two bits for each kind of fault
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_FAULT_LOG_H_
