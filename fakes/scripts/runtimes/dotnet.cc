// .NET tells its frames only to managed code, so its host is asked to load guests/Frames.cs.

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clrig/fakes/report/lasting_table.h"
#include "clrig/fakes/report/modules.h"
#include "clrig/fakes/report/stack_memo.h"
#include "clrig/fakes/scripts/guest_files.h"
#include "fakes/scripts/runtimes/runtimes.h"

namespace clrig::internal::scripts {
namespace {

using report::MappedRange;
using report::ScriptFrames;

// Frames.Write, which returns how many bytes it has written.
using WriteFrames = int32_t (*)(char* buffer, int32_t size);

constinit report::LastingTable<Finding::Frame> dotnet_frames;
constinit report::LastingTable<ScriptFrames> dotnet_stacks;
constinit report::StackMemo<ScriptFrames> walked_stacks;

std::string_view TakeField(std::string_view& text) {
  const std::string_view field = text.substr(0, text.find('\0'));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

template <class Number>
Number TakeNumber(std::string_view& text) {
  const std::string_view digits = TakeField(text);
  Number number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

ScriptFrames ReadFrames(std::string_view text) {
  ScriptFrames frames;
  while (!text.empty()) {
    const std::string_view rest = text;
    ManagedCall call{std::string(TakeField(text)), std::string(TakeField(text)),
                     TakeNumber<uint32_t>(text),   TakeNumber<uint32_t>(text),
                     std::string(TakeField(text)), TakeNumber<int>(text)};
    const uint64_t key = std::hash<std::string_view>()(rest.substr(0, rest.size() - text.size()));
    if (!frames.Add(dotnet_frames.FindOrMake(key, [&] { return FrameOf(std::move(call)); }))) break;
  }
  return frames;
}

// Empty if `address` is not on this thread's own stack. A mapping may hold more than the stack.
std::span<const uintptr_t> StackAbove(const uintptr_t* address) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  const uintptr_t used = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(lowest);
  return {address, used < size ? (size - used) / sizeof(uintptr_t) : 0};
}

// Nothing says where a managed frame keeps its return address, so this takes every word that points
// to code. One that is only left over can make a stack go unrecognised, but never mistaken.
[[gnu::no_sanitize("address", "thread")]] std::vector<report::StackSlot> SlotsWithCode(
    const uintptr_t* bottom) {
  const std::vector<MappedRange> ranges = report::MappedRanges();
  std::vector<report::StackSlot> slots;
  for (const uintptr_t& slot : StackAbove(bottom)) {
    const uintptr_t held = slot;
    const auto target = std::ranges::upper_bound(ranges, held, {}, &MappedRange::end);
    if (target != ranges.end() && target->Holds(held) && target->is_code)
      slots.push_back({&slot, held});
  }
  return slots;
}

class Dotnet final : public Runtime {
 public:
  explicit Dotnet(WriteFrames write) : write_(write) {}

  void Walk(std::span<const uintptr_t> native, ScriptFrames& frames) const override {
    if (!IsCalledByGeneratedCode(native)) return;
    const auto* const bottom = static_cast<const uintptr_t*>(__builtin_frame_address(0));
    const auto depth = reinterpret_cast<uintptr_t>(bottom);
    uint64_t key = 0;
    const ScriptFrames* known = walked_stacks.Recognize(depth, key);
    if (known == nullptr) {
      known = &Ask();
      if (!walked_stacks.IsFull()) {
        if (std::vector<report::StackSlot> slots = SlotsWithCode(bottom); !slots.empty())
          walked_stacks.Remember(depth, key, std::move(slots), known);
      }
    }
    frames = *known;
  }

 private:
  const ScriptFrames& Ask() const {
    constexpr int32_t kRoom = 64 << 10;
    std::string text(kRoom, '\0');
    text.resize(static_cast<size_t>(write_(text.data(), kRoom)));
    return *dotnet_stacks.FindOrMake(std::hash<std::string>()(text),
                                     [&text] { return ReadFrames(text); });
  }

  const WriteFrames write_;
};

WriteFrames LoadGuest(void* host, const std::string& assembly) {
  constexpr int32_t kLoadAssemblyAndGetFunction = 5;
  int32_t (*get_delegate)(void* context, int32_t kind, void* delegate) = nullptr;
  int32_t (*load)(const char* assembly, const char* type, const char* method,
                  const char* delegate_type, void* reserved, void* function) = nullptr;
  WriteFrames write = nullptr;
  // No context means that of the running program, from .NET 8 on.
  if (LookUp("hostfxr_get_runtime_delegate", get_delegate, host) &&
      get_delegate(nullptr, kLoadAssemblyAndGetFunction, static_cast<void*>(&load)) == 0) {
    load(assembly.c_str(), "Clrig.Frames, Clrig.Frames", "Write", nullptr, nullptr,
         static_cast<void*>(&write));
  }
  return write;
}

}  // namespace

void FindDotnet(const std::string& folder, Runtimes& runtimes) {
  void* const host = dlopen("libhostfxr.so", RTLD_LAZY | RTLD_NOLOAD);
  if (host == nullptr) return;
  if (const WriteFrames write = LoadGuest(host, folder + kFramesAssembly)) {
    runtimes.known.push_back(std::make_unique<Dotnet>(write));
  } else {
    runtimes.unknown = std::filesystem::exists(folder + kFramesAssembly)
                           ? "this version of .NET"
                           : ".NET without the part that mcs builds";
  }
}

}  // namespace clrig::internal::scripts
