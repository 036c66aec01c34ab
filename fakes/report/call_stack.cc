// Unwinding costs some 100 ns a frame. So a stack is unwound once, and remembered with the slots
// that held its return addresses. From then on, comparing those slots recognises it.

#include "clrig/fakes/report/call_stack.h"

#include <unwind.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <utility>

namespace clrig::internal::report {
namespace {

#ifdef __x86_64__
constexpr bool kCallsPushTheirAddress = true;
#else
constexpr bool kCallsPushTheirAddress = false;
#endif

constexpr size_t kMostFrames = 48;

// A recursive program has no end of distinct stacks. Past this many, new ones are cut short, which
// leaves few.
constexpr size_t kMostWholeStacks = 16'384;
constexpr size_t kFramesOfAShortStack = 16;

// A stack without one is unwound each time.
constexpr size_t kMostLayouts = 32'768;

uint64_t Mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e37'79b9'7f4a'7c15;
  return hash ^ (hash >> 32);
}

// Entries are never removed. With no lock and no destructor, it works after a fork and at exit.
template <class Entry>
class Table {
 public:
  size_t size() const { return size_.load(std::memory_order_relaxed); }

  const Entry* Find(uint64_t key) const {
    return FindFrom(chains_[key % chains_.size()].load(std::memory_order_acquire), key);
  }

  // Returns the first entry that had this key.
  const Entry* Insert(Entry entry) {
    std::atomic<const Node*>& chain = chains_[entry.key % chains_.size()];
    auto node = std::make_unique<Node>(Node{std::move(entry), chain.load()});
    for (;;) {
      if (const Entry* const present = FindFrom(node->next, node->entry.key)) return present;
      if (chain.compare_exchange_weak(node->next, node.get())) break;
    }
    ++size_;
    return &node.release()->entry;
  }

 private:
  struct Node {
    Entry entry;
    const Node* next;
  };

  static const Entry* FindFrom(const Node* node, uint64_t key) {
    while (node != nullptr && node->entry.key != key) node = node->next;
    return node == nullptr ? nullptr : &node->entry;
  }

  std::array<std::atomic<const Node*>, 65'536> chains_{};
  std::atomic<size_t> size_ = 0;
};

struct Stack {
  uint64_t key;  // a hash of the addresses
  std::vector<uintptr_t> addresses;
};

// Where a stack once lay. The first seen at a depth has that depth as its key. Each later one is
// keyed by how it differs from the one that was found in its stead.
struct Layout {
  uint64_t key;
  uintptr_t depth;  // the address of Capture's frame
  const Stack* stack;
  std::vector<const uintptr_t*> slots;
};

constinit Table<Stack> stacks;
constinit Table<Layout> layouts;

// Returns the remembered stack, or else null and the key to remember it by. A slot may by now lie
// between another frame's variables, where sanitizers allow no reads.
[[gnu::no_sanitize("address", "thread")]] const Stack* Recognize(uintptr_t depth, uint64_t& key) {
  for (key = Mix(0, depth); const Layout* const layout = layouts.Find(key);) {
    if (layout->depth != depth) break;
    const std::vector<uintptr_t>& addresses = layout->stack->addresses;
    size_t i = 0;
    while (i < addresses.size() && *layout->slots[i] == addresses[i]) ++i;
    if (i == addresses.size()) return layout->stack;
    key = Mix(key + i + 1, *layout->slots[i]);
  }
  return nullptr;
}

struct Unwound {
  uintptr_t depth;
  size_t size = 0;
  std::array<uintptr_t, kMostFrames> addresses{};
  std::array<const uintptr_t*, kMostFrames> slots{};
};

[[gnu::no_sanitize("address", "thread")]] _Unwind_Reason_Code AddFrame(_Unwind_Context* context,
                                                                       void* argument) {
  Unwound& unwound = *static_cast<Unwound*>(argument);
  int interrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  // What a signal interrupted made no call, and may lie on another stack.
  if (address == 0 || interrupted != 0) return _URC_END_OF_STACK;
  const uintptr_t top_of_callee = _Unwind_GetCFA(context);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const uintptr_t* const slot = reinterpret_cast<const uintptr_t*>(top_of_callee) - 1;
  if (kCallsPushTheirAddress) {
    if (top_of_callee <= unwound.depth) return _URC_NO_REASON;  // Capture, or what it calls
    if (*slot != address) return _URC_END_OF_STACK;
  }
  unwound.addresses[unwound.size] = address;
  unwound.slots[unwound.size] = slot;
  return ++unwound.size < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

uint64_t Hash(std::span<const uintptr_t> addresses) {
  uint64_t hash = 0;
  for (const uintptr_t address : addresses) hash = Mix(hash, address);
  return hash;
}

const Stack* Intern(std::span<const uintptr_t> addresses) {
  if (const Stack* const known = stacks.Find(Hash(addresses))) return known;
  if (stacks.size() >= kMostWholeStacks && addresses.size() > kFramesOfAShortStack)
    return Intern(addresses.first(kFramesOfAShortStack));
  return stacks.Insert({Hash(addresses), {addresses.begin(), addresses.end()}});
}

[[gnu::noinline]] const Stack* Unwind(uintptr_t depth, uint64_t key) {
  Unwound unwound{.depth = depth};
  _Unwind_Backtrace(AddFrame, &unwound);
  const Stack* const stack = Intern(std::span(unwound.addresses).first(unwound.size));
  if (kCallsPushTheirAddress && layouts.size() < kMostLayouts) {
    const auto slots = std::span(unwound.slots).first(stack->addresses.size());
    layouts.Insert({key, depth, stack, {slots.begin(), slots.end()}});
  }
  return stack;
}

}  // namespace

[[gnu::noinline]] CallStack CallStack::Capture() {
  const auto depth = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  uint64_t key = 0;
  const Stack* stack = Recognize(depth, key);
  if (stack == nullptr) stack = Unwind(depth, key);
  return CallStack(&stack->addresses);
}

std::vector<Finding::Frame> CallStack::Frames() const {
  if (addresses_ == nullptr) return {};
  std::vector<Finding::Frame> frames(addresses_->size());
  for (size_t i = 0; i < frames.size(); ++i) frames[i].address = (*addresses_)[i] - 1;
  return frames;
}

}  // namespace clrig::internal::report
