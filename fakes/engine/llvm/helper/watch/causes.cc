#include "fakes/engine/llvm/helper/watch/causes.h"

namespace clrig::internal::helper {

void Causes::Clear() {
  tags_.clear();
  all_.clear();
}

uint32_t Causes::TagOf(const Cause& cause) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = tags_.try_emplace(cause, kFirstCauseTag + all_.size());
  if (is_new) all_.push_back(cause);
  return entry->second;
}

Causes::Cause Causes::Of(uint32_t tag) {
  if (tag < kFirstCauseTag) return {tag};
  const std::lock_guard lock(mutex_);
  return tag - kFirstCauseTag < all_.size() ? all_[tag - kFirstCauseTag] : Cause();
}

UndefinedCause Causes::Describe(uint32_t tag, const Plan& plan) {
  const Cause cause = Of(tag);
  UndefinedCause described = cause.streamed != nullptr ? *cause.streamed : UndefinedCause();
  if (cause.read_outside != kNoSite) described.read_outside = plan.sites[cause.read_outside].lines;
  if (cause.stored_by != kNoSite) described.stored_by = plan.sites[cause.stored_by].lines;
  if (cause.asked_absent != kNoSite) described.asked_absent = plan.sites[cause.asked_absent].lines;
  if (cause.streamed != nullptr || cause.asked_absent != kNoSite) return described;
  if (cause.object < Bounds::kFirstVariable) {
    described.argument = cause.object;
  } else if (cause.object != Bounds::kNoObject) {
    described.variable = plan.variables[cause.object - Bounds::kFirstVariable];
  } else if (cause.tag != 0 && cause.tag < kFirstVariableTag) {
    described.tag = cause.tag;
  } else {
    const size_t number = cause.tag - kFirstVariableTag;
    described.variable =
        number < plan.unset_variables.size() ? plan.unset_variables[number] : Variable();
  }
  return described;
}

}  // namespace clrig::internal::helper
