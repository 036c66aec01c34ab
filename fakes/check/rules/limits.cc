#include "fakes/check/rules/limits.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "clrig/runtime/internal/check.h"

namespace clrig::internal::check {

namespace {

using report::CallScope;

// A second try may ask for the limit first.
constexpr uint64_t kCallsBetweenTries = 4;

// A range is rounded up to whole work-groups.
bool IsSameWork(size_t a, size_t b) { return std::max(a, b) / 2 <= std::min(a, b); }

bool IsHere(const Attempt& attempt) {
  return attempt.site.stack.id() == CallScope::Current().stack.id();
}

}  // namespace

// A loop's refusals take no more room than one.
void Limits::Keep(Trials& trials, const Trial& trial) {
  if (!trials.empty() && trials.back().error == trial.error &&
      trials.back().attempt.size == trial.attempt.size &&
      trials.back().is_excused == trial.is_excused) {
    trials.back().attempt = trial.attempt;
    ++trials.back().count;
  } else {
    trials.push_back(trial);
  }
}

void Limits::Launched(Kernel& kernel, size_t items, size_t group_size) {
  kernel.last_launch = {CallScope::Current(), items, group_size};
  const auto found = launches_.find(kernel.name);
  if (found == launches_.end()) return;
  for (Trial& trial : found->second) {
    const bool loop_goes_on =
        trial.is_ragged && IsHere(trial.attempt) && trial.attempt.group_size == group_size;
    if (!loop_goes_on && IsSameWork(trial.attempt.size, items)) SetExcused(trial, true);
  }
  std::erase_if(found->second, [](const Trial& trial) { return trial.is_excused; });
}

void Limits::LaunchRefused(const Kernel& kernel, size_t items, const RefusedCall& refusal,
                           const LaunchLimits& limits) {
  const bool too_large = limits.group_size > limits.largest_group;
  const Attempt& last = kernel.last_launch;
  const auto suspect = [&](Rule rule, const std::string& why, const char* fix) {
    Trial trial = Blame(rule, kernel.Name() + " is not launched: " + why, fix, items);
    trial.attempt.group_size = limits.group_size;
    trial.is_ragged = refusal.code == CL_INVALID_WORK_GROUP_SIZE && IsHere(last) &&
                      last.group_size == limits.group_size && last.size != items;
    // A tuner tries larger and larger groups.
    SetExcused(trial, !trial.is_ragged && IsHere(last) && IsSameWork(last.size, items));
    Keep(launches_[kernel.name], trial);
  };
  if (too_large || refusal.code != CL_OUT_OF_RESOURCES) {
    suspect(Rule::kWorkGroupSize,
            too_large ? "its work-groups have " + Count(limits.group_size, "item") +
                            ", but this device allows it " + std::to_string(limits.largest_group)
                      : refusal.Explain(),
            too_large || refusal.code == CL_INVALID_WORK_ITEM_SIZE
                ? "ask clGetKernelWorkGroupInfo for CL_KERNEL_WORK_GROUP_SIZE, and clGetDeviceInfo "
                  "for CL_DEVICE_MAX_WORK_ITEM_SIZES"
                : "round the global size up to whole work-groups, of "
                  "CL_KERNEL_COMPILE_WORK_GROUP_SIZE if the kernel has one");
  } else if (limits.local_bytes > limits.local_capacity) {
    suspect(Rule::kLocalMemorySize,
            "it takes " + Count(limits.local_bytes, "byte") +
                " of local memory, but this device has " + std::to_string(limits.local_capacity),
            "ask clGetDeviceInfo for CL_DEVICE_LOCAL_MEM_SIZE, and clGetKernelWorkGroupInfo for "
            "CL_KERNEL_LOCAL_MEM_SIZE");
  } else if (!refusal.cause.empty()) {
    suspect(Rule::kKernelResources, refusal.Explain(), "ask clGetDeviceInfo for that limit");
  }
}

void Limits::AssumedDevicesLimit(const Kernel& kernel) {
  const Site site = CallScope::Current();
  reporter_.Report(
      {Rule::kWorkGroupSize, Severity::kWarning, site.stack.id()}, [&](Finding& finding) {
        finding.message = kernel.Name() + " is launched with the device's largest work-group, of " +
                          Count(devices_limit_, "item") + ", but a kernel's own limit may be lower";
        finding.calls = {site.As("launched by")};
        finding.fix = "ask clGetKernelWorkGroupInfo for CL_KERNEL_WORK_GROUP_SIZE";
      });
}

void Limits::Created(size_t size) {
  last_creation_ = {CallScope::Current(), size};
  uint64_t next = last_creation_.site.serial;
  for (Trial& trial : std::views::reverse(creations_)) {
    if (trial.is_excused || next - trial.attempt.site.serial > kCallsBetweenTries) break;
    // The same size from the same place is a loop's next turn.
    if (!IsHere(trial.attempt) || size != trial.attempt.size) SetExcused(trial, true);
    next = trial.attempt.site.serial;
  }
}

void Limits::CreationRefused(size_t size, const RefusedCall& refusal) {
  std::optional<Trial> trial = BlameMemory(size, refusal);
  if (!trial) return;
  // No query promises that memory is free.
  if (refusal.code == CL_MEM_OBJECT_ALLOCATION_FAILURE) return SetExcused(*trial, true);
  SetExcused(*trial, trial->attempt.size > last_creation_.size && IsHere(last_creation_) &&
                         refusal.code == CL_INVALID_BUFFER_SIZE);
  Keep(creations_, *trial);
}

void Limits::CommandRefused(const RefusedCall& refusal) {
  if (std::optional<Trial> trial = BlameMemory(0, refusal))
    SetExcused(*trial, refusal.code == CL_MEM_OBJECT_ALLOCATION_FAILURE);
  if (refusal.code != CL_INVALID_MEM_OBJECT) return;
  // The program has gone on with the null that it got.
  for (Trial& trial : creations_) SetExcused(trial, false);
  creations_.clear();
}

void Limits::StartAnew() {
  launches_.clear();
  creations_.clear();
  last_creation_ = {};
  devices_limit_ = 0;
  knows_kernels_limits_ = false;
}

void Limits::ExcuseAll() {
  for (auto& [kernel, trials] : launches_) {
    for (Trial& trial : trials) SetExcused(trial, true);
  }
  for (Trial& trial : creations_) SetExcused(trial, true);
}

std::optional<Limits::Trial> Limits::BlameMemory(size_t size, const RefusedCall& refusal) {
  const auto blame = [&](Rule rule, const char* fix) {
    return Blame(rule, std::string(CallScope::Current().function) + " fails: " + refusal.Explain(),
                 fix, size);
  };
  switch (refusal.code) {
    case CL_MISALIGNED_SUB_BUFFER_OFFSET:
      return blame(Rule::kSubBufferAlignment,
                   "ask clGetDeviceInfo for CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is in bits, and "
                   "round the origin up to it");
    case CL_INVALID_BUFFER_SIZE:
      return blame(Rule::kAllocationSize,
                   "ask clGetDeviceInfo for CL_DEVICE_MAX_MEM_ALLOC_SIZE, and split the data");
    case CL_INVALID_IMAGE_SIZE:
      return blame(Rule::kAllocationSize,
                   "ask clGetDeviceInfo for CL_DEVICE_IMAGE2D_MAX_WIDTH and its like");
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return blame(Rule::kAllocationSize,
                   "ask clGetDeviceInfo for CL_DEVICE_GLOBAL_MEM_SIZE, and release what is no "
                   "longer needed");
    default:
      return std::nullopt;
  }
}

Limits::Trial Limits::Blame(Rule rule, const std::string& message, const char* fix, size_t size) {
  const Site site = CallScope::Current();
  const auto describe = [&](Finding& finding) {
    finding.message = message;
    finding.calls = {site.As("refused")};
    finding.fix = fix;
  };
  return {{site, size},
          reporter_.Report({rule, Severity::kError, site.stack.id(), 0, Due::kAtEnd}, describe),
          reporter_.Report({rule, Severity::kWarning, site.stack.id(), 0, Due::kAtFailedEnd},
                           describe, 0)};
}

void Limits::SetExcused(Trial& trial, bool is_excused) {
  if (std::exchange(trial.is_excused, is_excused) == is_excused) return;
  reporter_.Add(trial.error, is_excused ? -trial.count : trial.count);
  reporter_.Add(trial.warning, is_excused ? trial.count : -trial.count);
}

}  // namespace clrig::internal::check
