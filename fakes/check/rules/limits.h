// Calls that ask more than the device has. Rules: work-group-size, local-memory-size,
// kernel-resources, allocation-size, sub-buffer-alignment.

#ifndef CLRIG_FAKES_CHECK_RULES_LIMITS_H_
#define CLRIG_FAKES_CHECK_RULES_LIMITS_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fakes/check/rules/arguments.h"
#include "fakes/check/state/reporter.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {

// What the device says of a launch that it has refused.
struct LaunchLimits {
  size_t group_size = 0;
  size_t largest_group = 0;
  cl_ulong local_bytes = 0;
  cl_ulong local_capacity = 0;
};

// A program may find a limit by trial. So a refusal is an error only if no second try succeeds;
// after one, it is a warning in a program that fails. Needs the checker's lock.
class Limits final : public RuleFamily {
 public:
  using RuleFamily::RuleFamily;

  static bool MayExceed(cl_int code) {
    return code == CL_INVALID_WORK_GROUP_SIZE || code == CL_INVALID_WORK_ITEM_SIZE ||
           code == CL_OUT_OF_RESOURCES;
  }

  // `items` is the size of the whole range.
  void Launched(Kernel& kernel, size_t items, size_t group_size);
  void LaunchRefused(const Kernel& kernel, size_t items, const RefusedCall& refusal,
                     const LaunchLimits& limits);

  // A kernel's limit on work-groups may be lower than its device's. A host that asks for that of
  // any kernel knows so.
  void AskedDevicesLimit(size_t limit) { devices_limit_ = limit; }
  void AskedKernelsLimit() { knows_kernels_limits_ = true; }
  bool MayAssumeDevicesLimit(size_t group_size) const {
    return group_size == devices_limit_ && group_size > 1 && !knows_kernels_limits_;
  }
  void AssumedDevicesLimit(const Kernel& kernel);

  // Of memory objects.
  void Created(size_t size);
  void CreationRefused(size_t size, const RefusedCall& refusal);
  void CommandRefused(const RefusedCall& refusal);

  // A planned fault may have spoilt the second try.
  void ExcuseAll();

  void StartAnew() override;

 private:
  struct Trial {
    Attempt attempt;
    Ticket error;
    Ticket warning;
    bool is_excused = false;
    int64_t count = 1;
    bool is_ragged =
        false;  // a loop has kept its group size, and come to a range that it does not divide
  };
  using Trials = std::vector<Trial>;

  static void Keep(Trials& trials, const Trial& trial);

  Trial Blame(Rule rule, const std::string& message, const char* fix, size_t size);
  std::optional<Trial> BlameMemory(size_t size, const RefusedCall& refusal);
  void SetExcused(Trial& trial, bool is_excused);

  std::map<std::string, Trials> launches_;  // by the kernel's name, since it may be rebuilt
  Trials creations_;
  Attempt last_creation_;
  size_t devices_limit_ = 0;
  bool knows_kernels_limits_ = false;
};

}  // namespace clrig::internal::check

#endif  // CLRIG_FAKES_CHECK_RULES_LIMITS_H_
