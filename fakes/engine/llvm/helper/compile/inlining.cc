#include "fakes/engine/llvm/helper/compile/inlining.h"

#include <unordered_map>

#include "fakes/engine/llvm/helper/compile/conventions.h"

namespace clrig::internal::helper {
namespace {

// In instructions.
constexpr size_t kSmallFunction = 30;
constexpr size_t kMostGrowth = 1500;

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
      ++facts.size;
      facts.has_barrier |= IsBarrier(instruction);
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
    facts.is_inlined = calls > 0 && !facts.is_recursive &&
                       (facts.has_barrier || returns_pointer || IsMarked(function, "alwaysinline") ||
                        facts.size <= kSmallFunction || (calls - 1) * facts.size <= kMostGrowth);
    if (facts.is_inlined) ir_.Mark(function, "alwaysinline");
    return facts;
  }

 private:
  const Ir& ir_;
  std::unordered_map<Value, Facts> facts_;
};

}  // namespace

void MarkForInlining(const Ir& ir, Value item) { InliningChooser(ir).Visit(item); }

}  // namespace clrig::internal::helper
