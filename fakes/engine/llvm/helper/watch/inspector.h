// Takes what a kernel's own checks have not let pass, and shows it to each of the engine's.

#ifndef CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_INSPECTOR_H_
#define CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_INSPECTOR_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "fakes/engine/llvm/helper/machine.h"
#include "fakes/engine/llvm/helper/watch/address_book.h"
#include "fakes/engine/llvm/helper/watch/definedness.h"
#include "fakes/engine/llvm/helper/watch/fault_log.h"
#include "fakes/engine/llvm/helper/watch/global_watch.h"
#include "fakes/engine/llvm/helper/watch/group_calls.h"
#include "fakes/engine/llvm/helper/watch/handovers.h"
#include "fakes/engine/llvm/helper/watch/local_memory.h"
#include "fakes/engine/llvm/helper/watch/races.h"
#include "fakes/engine/llvm/helper/watch/timeline.h"
#include "fakes/engine/llvm/helper/watch/touch.h"

namespace clrig::internal::helper {

// One for each thread.
class Inspector {
 public:
  Inspector(const Scene& scene, LocalMemory& local) : scene_(scene), local_(local) {}

  void Begin(GlobalWatch& watch, size_t thread, size_t threads);
  void BeginGroup(uint64_t position);
  void PassStop(const Stop& stop, bool has_diverged);
  void PassSubGroupBarrier(uint64_t first, uint64_t end, uint32_t fences);
  void EndGroup();

  // Returns the memory that the access is to use, or null if the launch is not worth going on with.
  std::byte* Judge(uint64_t address, AddressBook::Found origin, uint64_t size, Place place);

  void NoteBadIndex(int64_t index, int64_t length, uint64_t offset, const Bounds& bounds,
                    Place place);

  // `taint` is that of the colour: given for a write, and set for a read. Returns whether the
  // launch is worth going on with.
  bool NoteImageAccess(size_t argument, Access access, const ImageAccess& touched, uint32_t site,
                       ImageTaint& taint);

  AddressBook& addresses() { return addresses_; }
  FaultLog& log() { return log_; }
  const Timeline& timeline() const { return timeline_; }
  Handovers& handovers() { return handovers_; }
  Races& races() { return races_; }
  Definedness& definedness() { return definedness_; }
  GroupCalls& group_calls() { return group_calls_; }
  uint64_t slow_marks() const { return slow_marks_; }

 private:
  uint64_t SizeOf(uint64_t object) const;
  bool IsInside(const Touch& touch) const;
  bool IsReadOnly(uint64_t object) const;
  AddressBook::Found Reconsider(uint64_t address, AddressBook::Found guess,
                                const Touch& touch) const;
  std::byte* JudgeOutside(const Touch& touch);
  void Mark(const Touch& touch, bool is_guess);
  void Watch(Touch touch);
  std::byte* Divert(const Touch& touch, bool is_undefined = false);

  const Scene& scene_;
  LocalMemory& local_;
  AddressBook addresses_;
  FaultLog log_{scene_};
  Timeline timeline_{scene_};
  Handovers handovers_{scene_, timeline_};
  GroupCalls group_calls_{scene_, timeline_, log_};
  Races races_{scene_, timeline_, handovers_, group_calls_, log_};
  Definedness definedness_{scene_, local_, log_};

  uint64_t failures_ = 0;
  uint64_t slow_marks_ = 0;

  // The machine code may hold several before it uses the first.
  std::array<Pages, 8> scratch_;
  size_t next_scratch_ = 0;
};

}  // namespace clrig::internal::helper

#endif  // CLRIG_FAKES_ENGINE_LLVM_HELPER_WATCH_INSPECTOR_H_
