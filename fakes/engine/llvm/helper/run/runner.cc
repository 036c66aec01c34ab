#include "fakes/engine/llvm/helper/run/runner.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/pages.h"

namespace clrig::internal::helper {
namespace {

// A launch's printf fails from then on, as when a device's buffer is full.
constexpr size_t kMostPrinted = size_t{256} << 20;

thread_local Runner* current_runner = nullptr;

void FlushDenormals(bool flushes) {
#if defined(__x86_64__)
  constexpr unsigned kInputsAndResults = 0x8040;
  _mm_setcsr((_mm_getcsr() & ~kInputsAndResults) | (flushes ? kInputsAndResults : 0));
#else
  std::ignore = flushes;  // a device is free not to
#endif
}

uint64_t SamplerBits(std::string_view bytes) {
  const auto info = Decoded<SamplerInfo>(bytes);
  // CLK_ADDRESS_NONE and the others are 0, 2, 4 and so on, in the order of the host's.
  return (info.normalized_coords != 0 ? kNormalizedSampler : 0) |
         (info.addressing_mode - CL_ADDRESS_NONE) * 2 |
         (info.filter_mode == CL_FILTER_LINEAR ? kLinearSampler : kNearestSampler);
}

}  // namespace

uint64_t GroupsOf(const LaunchRequest& request) {
  return GroupsAlong(request, 0) * GroupsAlong(request, 1) * GroupsAlong(request, 2);
}

Runner& Runner::Current() { return *current_runner; }

Runner* Runner::IfRunning() { return current_runner; }

void Runner::MakeCurrent() { current_runner = this; }

bool Runner::MayPrint() const { return printed_.size() < kMostPrinted; }

void Runner::Begin(const Scene& scene, const LoadedCode& code, GlobalWatch& watch, size_t thread,
                   size_t threads) {
  scene_ = scene;
  scene_.state = code.state;
  code_ = &code;
  watch_ = &watch;
  has_addresses_ = false;
  printed_.clear();
  scene_.state->poison.fill(scene.request->poison);
  scene_.state->work = 0;
  SetRange();
  local_memory_.Begin(scene_, code.globals);
  SetArguments();
  inspector_.Begin(watch, thread, threads);
  group_.Begin(code.row, OrderOf(*scene.request, *scene.plan));
}

void Runner::SetRange() {
  uint64_t group_size = 1;
  for (size_t i = 0; i < scene_.state->local_size.size(); ++i) {
    const bool exists = i < scene_.request->dimensions;
    scene_.state->local_size[i] = scene_.state->enqueued_local_size[i] =
        exists ? scene_.request->local[i] : 1;
    scene_.state->global_size[i] = exists ? scene_.request->global[i] : 1;
    scene_.state->global_offset[i] = exists ? scene_.request->offset[i] : 0;
    scene_.state->group_count[i] = GroupsAlong(*scene_.request, i);
    group_size *= scene_.state->local_size[i];
  }
  scene_.state->dimensions = scene_.request->dimensions;
  next_phases_.resize(group_size);
  scene_.state->next_phases = next_phases_.data();
  scene_.state->sub_group_shift = std::countr_zero(std::max(scene_.request->sub_group_size, 1U));
  if (scene_.plan->manner.has_collectives) {
    shares_.resize(2 * group_size);
    scene_.state->given = shares_.data();
    scene_.state->taken = shares_.data() + group_size;
  }
  // Arrays that are a power of two apart would compete for the same cache lines.
  constexpr uint64_t kSpare = 16;
  scene_.state->frame_count = RoundUp(group_size, kSpare) + kSpare;
  if (scene_.plan->frame_size > kStackSize / group_size) {
    throw std::runtime_error("a work-group's private memory is more than clrig's limit of " +
                             std::to_string(kStackSize >> 20) + " MiB");
  }
  scene_.state->frames = frames_.Reserve(scene_.state->frame_count * scene_.plan->frame_size);
}

void Runner::SetArguments() {
  using Kind = LaunchArgument::Kind;
  const std::vector<LaunchArgument>& arguments = scene_.request->arguments;
  starts_.clear();
  for (size_t i = 0; i < arguments.size(); ++i) {
    const LocalMemory::Piece* const piece = local_memory_.Find(i);
    starts_.push_back(piece != nullptr ? piece->begin : scene_.objects[i].begin);
  }

  auto* const bytes = reinterpret_cast<std::byte*>(scene_.state);
  for (size_t i = 0; i < scene_.plan->KnownArguments(); ++i) {
    const LaunchArgument& argument = arguments.at(i);
    std::memcpy(bytes + sizeof(State) + i * sizeof(Bounds), &scene_.objects[i].bounds,
                sizeof(Bounds));
    if (i >= scene_.plan->value_offsets.size()) continue;
    std::byte* const value = bytes + scene_.plan->value_offsets[i];
    if (argument.kind == Kind::kValue) {
      std::memcpy(value, argument.value.data(),
                  std::min(argument.value.size(), scene_.plan->value_sizes[i]));
      continue;
    }
    const uint64_t word = argument.kind == Kind::kImage ? i
                          : argument.kind == Kind::kSampler
                              ? SamplerBits(argument.value)
                              : reinterpret_cast<uintptr_t>(starts_[i]) + argument.lead;
    std::memcpy(value, &word, sizeof(word));
  }
}

// Few kernels need them.
AddressBook& Runner::Addresses() {
  AddressBook& book = inspector_.addresses();
  if (std::exchange(has_addresses_, true)) return book;
  for (size_t i = 0; i < scene_.objects.size(); ++i) {
    if (starts_[i] != nullptr && !scene_.objects[i].IsImage())
      book.Add(reinterpret_cast<uintptr_t>(starts_[i]), scene_.objects[i].size,
               scene_.objects[i].bounds);
  }
  for (size_t i = 0; i < scene_.plan->global_count; ++i)
    book.Add(code_->globals[i], scene_.plan->variables[i].size,
             BoundsOf(scene_.plan->variables[i], i));
  return book;
}

AddressSpace Runner::SpaceAt(uint64_t address) const {
  const State& state = *scene_.state;
  const uint64_t in_frames = address - reinterpret_cast<uintptr_t>(state.frames);
  if (stack_top_ - address < kStackSize || in_frames < state.frame_count * scene_.plan->frame_size)
    return AddressSpace::kPrivate;
  return local_memory_.IsNear(address) ? AddressSpace::kLocal : AddressSpace::kGlobal;
}

void Runner::Run(GroupQueue& groups) {
  MakeCurrent();
  stack_top_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): no exception can pass through a kernel
  if (setjmp(way_out_) == 0) {
    FlushDenormals(scene_.request->flushes_denormals);
    const uint64_t count = groups.order.count();
    for (uint64_t first = 0; (first = groups.next.fetch_add(groups.batch)) < count;)
      RunGroups(groups.order, first, std::min(first + groups.batch, count));
  } else {
    groups.next = groups.order.count();
  }
  FlushDenormals(false);
  current_runner = nullptr;
}

void Runner::GiveUp() { std::longjmp(way_out_, 1); }  // NOLINT(modernize-avoid-setjmp-longjmp)

void Runner::RunGroups(const Order& order, uint64_t first, uint64_t end) {
  State& state = *scene_.state;
  const auto move_to = [&state](size_t i, uint64_t id) {
    const uint64_t before = id * state.enqueued_local_size[i];
    state.group_id[i] = id;
    state.group_start[i] = state.global_offset[i] + before;
    state.local_size[i] = std::min(state.enqueued_local_size[i], state.global_size[i] - before);
  };
  for (uint64_t position = first; position < end; ++position) {
    if (position == first || !order.is_rising()) {
      const Ids group = GroupWithNumber(*scene_.request, order[position]);
      for (size_t i = 0; i < group.size(); ++i) move_to(i, group[i]);
    }
    if (!group_.Run(position) || inspector_.timeline().is_exhausted()) GiveUp();
    progress_.store(progress() + 1, std::memory_order_relaxed);
    for (size_t i = 0; i < 3; ++i) {
      const bool wraps = state.group_id[i] + 1 == state.group_count[i];
      move_to(i, wraps ? 0 : state.group_id[i] + 1);
      if (!wraps) break;
    }
  }
}

}  // namespace clrig::internal::helper
