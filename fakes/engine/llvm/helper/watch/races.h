// Finds two accesses of different work-items that conflict and that nothing orders.
//
// For each few bytes it keeps as many earlier accesses as it takes to name a rival of any later
// one. The latest is in their cell, where the machine code looks, and most often it is the only
// one.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_RACES_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_RACES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <tuple>
#include <vector>

#include "fakes/engine/llvm/helper/watch/cells.h"
#include "fakes/engine/llvm/helper/watch/fault_log.h"
#include "fakes/engine/llvm/helper/watch/group_calls.h"
#include "fakes/engine/llvm/helper/watch/handovers.h"
#include "fakes/engine/llvm/helper/watch/timeline.h"
#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

// One for each thread.
class Races {
 public:
  // Only once all threads have ended can a rival's stamp tell which other group it is of.
  struct Rival {
    size_t fault;
    uint64_t stamp;
    bool is_of_other_group;
  };

  Races(const Scene& scene, const Timeline& timeline, const Handovers& handovers,
        const GroupCalls& group_calls, FaultLog& log)
      : scene_(scene),
        timeline_(timeline),
        handovers_(handovers),
        group_calls_(group_calls),
        log_(log) {}

  void Clear();

  // For a plain write, `value` is what it is about to store, or else what it has just replaced. It
  // is null for zeros.
  void Watch(const Touch& touch, const Cells& cells, const std::byte* value,
             bool is_stored = false);

  // Work-items that run in step are about to make one.
  void BeginStep() { ++step_; }

  const std::vector<Rival>& rivals() const { return rivals_; }

 private:
  // One cell's worth: the plain accesses with one stamp, or one that is special.
  struct Record {
    uint32_t site() const { return (write != 0 ? write : read) - 1; }

    uint64_t stamp;
    uint32_t read;  // a site plus one, or 0
    uint32_t write;
    bool is_special;
    Relation relation = Relation::kOwn;
  };
  struct History {
    std::array<Record, Cells::kMostRecords + 1> records;  // the latest first
    size_t count = 0;
  };
  struct Visit {
    Touch touch;  // the part that falls into the cell
    const Cells& cells;
    const std::byte* value;
    uint64_t index;
    Record record;
  };

  struct SteppedWrite {
    uint64_t step = 0;
    uintptr_t begin = 0;
    uintptr_t end = 0;
  };

  const Sharing& SharingOf(const Record& record) const;
  Record Unpack(uint64_t bits) const;
  uint64_t Pack(const Record& record) const;
  uint64_t Update(const Visit& visit, size_t number, uint64_t bits);
  bool IsOrdered(const Visit& visit, const Record& earlier);
  bool Judge(const Visit& visit, const Record& earlier, uint32_t site, bool wrote);
  bool AreInScope(const Visit& visit, const Record& earlier, MemoryScope theirs) const;
  bool IsOfThisStep(const Visit& visit, const Record& earlier, uint32_t site) const;
  Excuse ExcuseFor(const Visit& visit, const Record& earlier, uint32_t site) const;
  void Report(const Visit& visit, const Record& earlier, uint32_t site, bool wrote, Excuse excuse);
  bool IsAlike(const Record& a, const Record& b) const;
  void Add(History& history, const Record& record, Domain domain) const;
  bool Interleaves(Domain domain) const;
  uint64_t OpennessOf(const History& history, Domain domain) const;

  const Scene& scene_;
  const Timeline& timeline_;
  const Handovers& handovers_;
  const GroupCalls& group_calls_;
  FaultLog& log_;

  std::set<std::tuple<uint32_t, uint32_t, uint64_t, bool>> reported_;  // two sites, object, is mild
  std::vector<Rival> rivals_;
  size_t first_fault_ = 0;  // of the present access

  uint64_t step_ = 0;
  std::vector<SteppedWrite> stepped_writes_;  // each work-item's latest
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_RACES_H_
