// Walking a stack is slow. So it is walked once, and remembered with the slots that held its return
// addresses. From then on, comparing those slots recognises it.

#ifndef CLRIG_FAKES_REPORT_STACK_MEMO_H_
#define CLRIG_FAKES_REPORT_STACK_MEMO_H_

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "clrig/fakes/report/lasting_table.h"

namespace clrig::internal::report {

struct StackSlot {
  const uintptr_t* at;
  uintptr_t held;
};

// `depth` is the address of the frame from which the stack is looked at.
template <class Value>
class StackMemo {
 public:
  // Returns what was remembered, or else null and the key to remember it by. A slot may by now lie
  // between another frame's variables, where sanitizers allow no reads.
  [[gnu::no_sanitize("address", "thread")]] const Value* Recognize(uintptr_t depth,
                                                                   uint64_t& key) const {
    for (key = Mix(0, depth); const Layout* const layout = layouts_.Find(key);) {
      if (layout->depth != depth) break;
      const std::vector<StackSlot>& slots = layout->slots;
      size_t i = 0;
      while (i < slots.size() && *slots[i].at == slots[i].held) ++i;
      if (i == slots.size()) return layout->value;
      key = Mix(key + i + 1, *slots[i].at);
    }
    return nullptr;
  }

  // From then on, a new stack is walked each time.
  bool IsFull() const { return layouts_.size() >= kMostLayouts; }

  // `slots` are innermost first, and `value` lasts as long as the process.
  void Remember(uintptr_t depth, uint64_t key, std::vector<StackSlot> slots, const Value* value) {
    layouts_.Insert(key, {depth, std::move(slots), value});
  }

 private:
  static constexpr size_t kMostLayouts = 32'768;

  // Where a stack once lay. The first seen at a depth has that depth as its key. Each later one is
  // keyed by how it differs from the one that was found in its stead.
  struct Layout {
    uintptr_t depth;
    std::vector<StackSlot> slots;
    const Value* value;
  };

  LastingTable<Layout> layouts_;
};

}  // namespace clrig::internal::report

#endif  // CLRIG_FAKES_REPORT_STACK_MEMO_H_
