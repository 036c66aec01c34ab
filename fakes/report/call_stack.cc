#include "clrig/fakes/report/call_stack.h"

#include <unwind.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <string_view>
#include <utility>

#include "clrig/fakes/report/caller.h"
#include "clrig/fakes/report/lasting_table.h"
#include "clrig/fakes/report/modules.h"
#include "clrig/fakes/report/stack_memo.h"

namespace clrig::internal::report {

struct CallStack::Stored {
  std::vector<uintptr_t> addresses{};
  std::vector<const Finding::Frame*> script{};
  uint32_t test = 0;
};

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

using Stack = CallStack::Stored;

constinit LastingTable<Stack> native_stacks;
constinit LastingTable<Stack> stacks_with_callers;
constinit StackMemo<Stack> unwound_stacks;
constinit std::atomic<CallerFinder> caller_finder = nullptr;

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
  if (const Stack* const known = native_stacks.Find(Hash(addresses))) return known;
  if (native_stacks.size() >= kMostWholeStacks && addresses.size() > kFramesOfAShortStack)
    return Intern(addresses.first(kFramesOfAShortStack));
  return native_stacks.Insert(Hash(addresses), {{addresses.begin(), addresses.end()}});
}

// Up to the first frame of the interpreter, which a suppression may name.
std::vector<uintptr_t> UpToInterpreter(const std::vector<uintptr_t>& addresses,
                                       uintptr_t interpreter) {
  const std::string_view path = ModuleOf(interpreter).path;
  const auto first = std::ranges::find_if(
      addresses, [path](uintptr_t address) { return ModuleOf(address).path == path; });
  return {addresses.begin(),
          path.empty() || first == addresses.end() ? addresses.end() : first + 1};
}

const Stack* Intern(const Stack& native, const Caller& caller, size_t most_frames) {
  const auto script = caller.script.all().first(std::min(caller.script.all().size(), most_frames));
  uint64_t key = Mix(Mix(0, reinterpret_cast<uintptr_t>(&native)), caller.test);
  for (const Finding::Frame* const frame : script)
    key = Mix(key, reinterpret_cast<uintptr_t>(frame));
  if (const Stack* const known = stacks_with_callers.Find(key)) return known;
  if (stacks_with_callers.size() >= kMostWholeStacks && script.size() > kFramesOfAShortStack)
    return Intern(native, caller, kFramesOfAShortStack);
  return stacks_with_callers.Insert(key,
                                    {UpToInterpreter(native.addresses, caller.script.interpreter),
                                     {script.begin(), script.end()},
                                     caller.test});
}

[[gnu::noinline]] const Stack* WithCaller(const Stack& native, CallerFinder find) {
  Caller caller;
  find(native.addresses, caller);
  if (caller.script.all().empty() && caller.test == 0) return &native;
  return Intern(native, caller, kMostFrames);
}

const Stack* WithCaller(const Stack& native) {
  const CallerFinder find = caller_finder.load(std::memory_order_acquire);
  return find == nullptr ? &native : WithCaller(native, find);
}

// It costs some 100 ns a frame.
[[gnu::noinline]] const Stack* Unwind(uintptr_t depth, uint64_t key) {
  Unwound unwound{.depth = depth};
  _Unwind_Backtrace(AddFrame, &unwound);
  const Stack* const stack = Intern(std::span(unwound.addresses).first(unwound.size));
  if (kCallsPushTheirAddress && !unwound_stacks.IsFull()) {
    std::vector<StackSlot> slots(stack->addresses.size());
    for (size_t i = 0; i < slots.size(); ++i) slots[i] = {unwound.slots[i], unwound.addresses[i]};
    unwound_stacks.Remember(depth, key, std::move(slots), stack);
  }
  return stack;
}

}  // namespace

void FindCallersWith(CallerFinder finder) { caller_finder = finder; }

[[gnu::noinline]] CallStack CallStack::Capture() {
  const auto depth = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  uint64_t key = 0;
  const Stack* stack = unwound_stacks.Recognize(depth, key);
  if (stack == nullptr) stack = Unwind(depth, key);
  return CallStack(WithCaller(*stack));
}

CallStack CallStack::CaptureCaller() { return CallStack(WithCaller(*Intern({}))); }

std::vector<Finding::Frame> CallStack::Frames() const {
  if (stack_ == nullptr) return {};
  std::vector<Finding::Frame> frames(stack_->addresses.size());
  for (size_t i = 0; i < frames.size(); ++i) frames[i].address = stack_->addresses[i] - 1;
  for (const Finding::Frame* const frame : stack_->script) frames.push_back(*frame);
  return frames;
}

uint32_t CallStack::test() const { return stack_ == nullptr ? 0 : stack_->test; }

}  // namespace clrig::internal::report
