#include "clrig/fakes/check/internal/limits.h"

#include "clrig/runtime/internal/check.h"

namespace clrig::internal::check {

using report::CallScope;

void Limits::Launched(Kernel& kernel, size_t items) {
  kernel.last_launch = {CallScope::Current().stack.id(), items};
  if (launches_.empty()) return;
  if (auto trials = launches_.extract(kernel.name)) Excuse(trials.mapped());
}

void Limits::LaunchRefused(const Kernel& kernel, size_t items, const Refusal& refusal,
                           const LaunchLimits& limits) {
  // A tuner tries larger and larger groups on the same work.
  const bool is_tuning = kernel.last_launch == std::pair(CallScope::Current().stack.id(), items);
  const auto suspect = [&](Rule rule, const std::string& why, const char* fix) {
    Suspect(rule, kernel.Name() + " is not launched: " + why, fix,
            is_tuning ? nullptr : &launches_[kernel.name]);
  };
  const bool too_large = limits.group_size > limits.largest_group;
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

void Limits::MemoryMade() {
  if (creations_.empty()) return;
  if (auto trials = creations_.extract(CallScope::Current().function)) Excuse(trials.mapped());
}

void Limits::MemoryRefused(const Refusal& refusal) {
  const char* const function = CallScope::Current().function;
  const auto suspect = [&](Rule rule, const char* fix, bool is_certain) {
    Suspect(rule, std::string(function) + " fails: " + refusal.Explain(), fix,
            is_certain ? &creations_[function] : nullptr);
  };
  if (refusal.code == CL_MISALIGNED_SUB_BUFFER_OFFSET) {
    suspect(Rule::kSubBufferAlignment,
            "ask clGetDeviceInfo for CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is in bits, and round "
            "the origin up to it",
            true);
  } else if (refusal.code == CL_INVALID_BUFFER_SIZE) {
    suspect(Rule::kAllocationSize,
            "ask clGetDeviceInfo for CL_DEVICE_MAX_MEM_ALLOC_SIZE, and split the data", true);
  } else if (refusal.code == CL_INVALID_IMAGE_SIZE) {
    suspect(Rule::kAllocationSize,
            "ask clGetDeviceInfo for CL_DEVICE_IMAGE2D_MAX_WIDTH and its like", true);
  } else if (refusal.code == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
    // No query promises that memory is free.
    suspect(
        Rule::kAllocationSize,
        "ask clGetDeviceInfo for CL_DEVICE_GLOBAL_MEM_SIZE, and release what is no longer needed",
        false);
  }
}

void Limits::Suspect(Rule rule, const std::string& message, const char* fix, Trials* trials) {
  const Site site = CallScope::Current();
  const auto describe = [&](Finding& finding) {
    finding.message = message;
    finding.calls = {site.As("refused")};
    finding.fix = fix;
  };
  const Ticket warning =
      reporter_.Report({rule, Severity::kWarning, site.stack.id(), 0, Due::kAtFailedEnd}, describe,
                       trials == nullptr ? 1 : 0);
  if (trials == nullptr) return;
  const Ticket error =
      reporter_.Report({rule, Severity::kError, site.stack.id(), 0, Due::kAtEnd}, describe);
  ++trials->try_emplace(error, Trial{warning}).first->second.count;
}

void Limits::Excuse(const Trials& trials) {
  for (const auto& [error, trial] : trials) {
    reporter_.Add(error, -trial.count);
    reporter_.Add(trial.warning, trial.count);
  }
}

}  // namespace clrig::internal::check
