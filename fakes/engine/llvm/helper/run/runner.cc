#include "fakes/engine/llvm/helper/run/runner.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "clrig/fakes/base/codec.h"
#include "clrig/fakes/base/pages.h"

namespace clrig::internal::helper {
namespace {

constexpr size_t kLocalGap = size_t{65} << 10;

thread_local Runner* current_runner = nullptr;

uint64_t GroupsAlong(const LaunchRequest& request, size_t i) {
  return i < request.dimensions ? (request.global[i] - 1) / request.local[i] + 1 : 1;
}

void FillWithPoison(const State& state, std::byte* memory, size_t size) {
  for (size_t done = 0; done < size; done += sizeof(state.poison))
    std::memcpy(memory + done, state.poison.data(), std::min(sizeof(state.poison), size - done));
}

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

void Runner::Begin(const LaunchRequest& request, const Plan& plan, const LoadedCode& code,
                   std::span<const Object> objects) {
  request_ = &request;
  plan_ = &plan;
  code_ = &code;
  state_ = code.state;
  objects_ = objects;
  has_addresses_ = false;
  printed_.clear();
  inspector_.Begin(request, plan, objects, *state_);
  state_->poison.fill(request.poison);
  state_->work = 0;
  SetRange();
  SetArguments();
  for (size_t i = 0; i < plan.global_count; ++i) {
    if (plan.variables[i].space != AddressSpace::kLocal) continue;
    FillWithPoison(*state_, reinterpret_cast<std::byte*>(code.globals[i]), plan.variables[i].size);
  }
}

void Runner::SetRange() {
  uint64_t group_size = 1;
  for (size_t i = 0; i < state_->local_size.size(); ++i) {
    const bool exists = i < request_->dimensions;
    state_->local_size[i] = state_->enqueued_local_size[i] = exists ? request_->local[i] : 1;
    state_->global_size[i] = exists ? request_->global[i] : 1;
    state_->global_offset[i] = exists ? request_->offset[i] : 0;
    state_->group_count[i] = GroupsAlong(*request_, i);
    group_size *= state_->local_size[i];
  }
  state_->dimensions = request_->dimensions;
  next_phases_.resize(group_size);
  state_->next_phases = next_phases_.data();
  // Arrays that are a power of two apart would compete for the same cache lines.
  constexpr uint64_t kSpare = 16;
  state_->frame_count = RoundUp(group_size, kSpare) + kSpare;
  if (plan_->frame_size > kStackSize / group_size) {
    throw std::runtime_error("a work-group's private memory is more than clrig's limit of " +
                             std::to_string(kStackSize >> 20) + " MiB");
  }
  state_->frames = frames_.Reserve(state_->frame_count * plan_->frame_size);
}

void Runner::SetArguments() {
  using Kind = LaunchArgument::Kind;
  const std::vector<LaunchArgument>& arguments = request_->arguments;
  // With a gap after each, so that a pointer just outside one is not taken for another's.
  const auto local_room = [](const LaunchArgument& argument) {
    return argument.kind == Kind::kLocal ? RoundUp(argument.size + kLocalGap, kMostAlignment) : 0;
  };
  size_t local_size = 0;
  for (const LaunchArgument& argument : arguments) local_size += local_room(argument);
  std::byte* local = local_memory_.Reserve(local_size);
  starts_.clear();
  for (size_t i = 0; i < arguments.size(); ++i) {
    starts_.push_back(arguments[i].kind == Kind::kLocal ? local : objects_[i].begin);
    if (arguments[i].kind == Kind::kLocal) FillWithPoison(*state_, local, arguments[i].size);
    local += local_room(arguments[i]);
  }

  auto* const bytes = reinterpret_cast<std::byte*>(state_);
  for (size_t i = 0; i < plan_->value_offsets.size(); ++i) {
    const LaunchArgument& argument = arguments.at(i);
    std::memcpy(bytes + sizeof(State) + i * sizeof(Bounds), &objects_[i].bounds, sizeof(Bounds));
    std::byte* const value = bytes + plan_->value_offsets[i];
    if (argument.kind == Kind::kValue) {
      std::memcpy(value, argument.value.data(),
                  std::min(argument.value.size(), plan_->value_sizes[i]));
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
  for (size_t i = 0; i < objects_.size(); ++i) {
    if (starts_[i] != nullptr && objects_[i].image.pixels == nullptr)
      book.Add(reinterpret_cast<uintptr_t>(starts_[i]), objects_[i].size, objects_[i].bounds);
  }
  for (size_t i = 0; i < plan_->global_count; ++i)
    book.Add(code_->globals[i], plan_->variables[i].size, BoundsOf(plan_->variables[i], i));
  return book;
}

void Runner::Run(GroupQueue& groups) {
  current_runner = this;
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): no exception can pass through a kernel
  if (setjmp(way_out_) == 0) {
    FlushDenormals(request_->flushes_denormals);
    for (uint64_t first = 0; (first = groups.next.fetch_add(groups.batch)) < groups.count;)
      RunGroups(first, std::min(first + groups.batch, groups.count));
  } else {
    groups.next = groups.count;
  }
  FlushDenormals(false);
}

void Runner::GiveUp() { std::longjmp(way_out_, 1); }  // NOLINT(modernize-avoid-setjmp-longjmp)

void Runner::RunGroups(uint64_t first, uint64_t end) {
  State& state = *state_;
  const auto move_to = [&state](size_t i, uint64_t id) {
    const uint64_t before = id * state.enqueued_local_size[i];
    state.group_id[i] = id;
    state.group_start[i] = state.global_offset[i] + before;
    state.local_size[i] = std::min(state.enqueued_local_size[i], state.global_size[i] - before);
  };
  for (uint64_t i = 0, rest = first; i < 3; rest /= state.group_count[i++])
    move_to(i, rest % state.group_count[i]);
  for (uint64_t group = first; group < end; ++group) {
    RunGroup();
    progress_.store(progress() + 1, std::memory_order_relaxed);
    for (size_t i = 0; i < 3; ++i) {
      const bool wraps = state.group_id[i] + 1 == state.group_count[i];
      move_to(i, wraps ? 0 : state.group_id[i] + 1);
      if (!wraps) break;
    }
  }
}

template <class Action>
void Runner::ForEachRow(const Action& action) {
  State& state = *state_;
  const auto [width, height, depth, unused] = state.local_size;
  for (uint64_t z = 0; z < depth; ++z) {
    for (uint64_t y = 0; y < height; ++y) {
      state.local_id[1] = y;
      state.local_id[2] = z;
      state.row_start = (z * height + y) * width;
      action(width);
    }
  }
}

void Runner::RunGroup() {
  const Row row = code_->row;
  int32_t phase = kFirstPhase;
  do {
    int32_t next = kFinished;
    ForEachRow([&](uint64_t width) {
      const int32_t reached = row(phase, 0, width);
      next = state_->row_start == 0 || reached == next ? reached : kDiverged;
    });
    if (next == kDiverged) return RunDivergedGroup();
    phase = next;
  } while (phase != kFinished);
}

// Work-items go on from whichever barrier they have reached, so none waits for ever.
void Runner::RunDivergedGroup() {
  for (bool is_done = false; !is_done;) {
    is_done = true;
    ForEachRow([&](uint64_t width) {
      const int32_t* const phases = &next_phases_[state_->row_start];
      for (uint64_t x = 0; x < width; ++x) {
        if (phases[x] != kFinished && code_->row(phases[x], x, x + 1) != kFinished) is_done = false;
      }
    });
  }
}

}  // namespace clrig::internal::helper
