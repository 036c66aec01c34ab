#include "fakes/engine/llvm/helper/compile/inlining.h"

#include <unordered_map>
#include <utility>

#include "fakes/engine/llvm/helper/compile/conventions.h"
#include "fakes/engine/llvm/helper/compile/coverage.h"
#include "fakes/engine/llvm/helper/instrument/loops.h"

namespace clrig::internal::helper {
namespace {

// In instructions.
constexpr size_t kSmallFunction = 30;
constexpr size_t kMostGrowth = 1500;

// The time that LLVM takes for a function grows with the square of its loops.
constexpr size_t kMostLoops = 64;

size_t LoopsIn(Value function) {
  const Loops loops(function);
  size_t count = 0;
  for (size_t place = 0; place < loops.blocks.size(); ++place)
    count += !loops.around[place].empty() && loops.around[place].back().head == place ? 1 : 0;
  return count;
}

class InliningChooser {
 public:
  explicit InliningChooser(const Ir& ir) : ir_(ir) {}

  struct Facts {
    size_t size = 0;  // with what is inlined into it
    bool has_barrier = false;
    bool is_open = true;
    bool is_recursive = false;
    bool is_inlined = false;
  };

  const Facts& Visit(Value function) {
    const auto [entry, is_new] = facts_.try_emplace(function);
    Facts& facts = entry->second;
    if (!is_new) {
      facts.is_recursive |= facts.is_open;
      return facts;
    }
    for (Value instruction : InstructionsOf(function)) {
      if (IsCountMark(instruction)) continue;
      ++facts.size;
      facts.has_barrier |= IsStop(instruction);
      Value callee = CalleeOf(instruction);
      if (callee == nullptr || !IsUsers(callee)) continue;
      const Facts& inner = Visit(callee);
      facts.has_barrier |= inner.has_barrier;
      if (inner.is_inlined) facts.size += inner.size;
    }
    facts.is_open = false;
    if (facts.is_recursive && facts.has_barrier)
      throw std::runtime_error("a recursive function reaches a barrier");
    const size_t calls = UsersOf(function).size();
    // The object behind a pointer is not passed back from a call.
    const bool returns_pointer =
        KindOf(llvm::GetReturnType(llvm::GlobalGetValueType(function))) == TypeKind::kPointer;
    const size_t loops = inlined_loops_ + calls * LoopsIn(function);
    const bool is_needed =
        facts.has_barrier || returns_pointer || IsMarked(function, "alwaysinline");
    const bool is_cheap =
        (facts.size <= kSmallFunction || (calls - 1) * facts.size <= kMostGrowth) &&
        loops <= kMostLoops;
    facts.is_inlined = !facts.is_recursive && (is_needed || is_cheap);
    if (facts.is_inlined && !is_needed) inlined_loops_ = loops;
    if (calls > 0) ir_.Mark(function, facts.is_inlined ? "alwaysinline" : "noinline");
    return facts;
  }

 private:
  const Ir& ir_;
  std::unordered_map<Value, Facts> facts_;
  size_t inlined_loops_ = 0;
};

}  // namespace

void MarkForInlining(const Ir& ir, Value item) { InliningChooser(ir).Visit(item); }

}  // namespace clrig::internal::helper
