#include "fakes/engine/llvm/launch_causes.h"

#include <array>
#include <set>
#include <string>
#include <utility>

#include "clrig/fakes/base/codec.h"
#include "fakes/engine/llvm/fault_scene.h"

namespace clrig::internal::engine {

uint32_t LaunchCauses::TagOf(const Cause& cause) {
  const auto [entry, is_new] =
      tags_.try_emplace(cause->key, static_cast<uint32_t>(sent_.size() + 1));
  if (is_new) sent_.push_back(cause);
  return entry->second;
}

const LaunchCauses::Cause& LaunchCauses::Of(uint32_t tag) const {
  return tag < helper::kFirstNewTag ? sent_.at(tag - 1) : received_.at(tag - helper::kFirstNewTag);
}

std::vector<KernelFault> LaunchCauses::TakeFrom(helper::LaunchReply& reply) {
  for (const helper::UndefinedCause& seen : reply.causes) received_.push_back(Translate(seen));
  std::vector<KernelFault> faults;
  std::set<std::pair<std::string, int64_t>> uses;
  std::erase_if(reply.faults, [&](const helper::SeenFault& seen) {
    if (seen.kind != helper::SeenFault::Kind::kUndefined) return false;
    // Each thread may have noted it.
    if (uses.emplace(Encoded(seen.lines), seen.details[0]).second)
      faults.push_back(DescribeUse(seen));
    return true;
  });
  return faults;
}

LaunchCauses::Cause LaunchCauses::Translate(const helper::UndefinedCause& seen) {
  if (seen.tag != 0 && seen.stored_by.empty()) return Of(seen.tag);
  Provenance provenance = seen.tag != 0 ? *Of(seen.tag) : OriginOf(seen);
  if (!seen.stored_by.empty()) provenance.store = StepAt(seen.stored_by, "stored by");
  leaks_unset_ |= seen.tag == 0 && provenance.kind != Provenance::Kind::kReadOutside;
  return Provenance::Share(std::move(provenance));
}

Provenance LaunchCauses::OriginOf(const helper::UndefinedCause& seen) {
  using enum Provenance::Kind;
  if (!seen.read_outside.empty())
    return {kReadOutside, StepAt(seen.read_outside, report::kReadOutsideRole)};
  if (!seen.asked_absent.empty()) return {kAbsentWorkItem, StepAt(seen.asked_absent, "taken at")};
  const bool has_line = seen.variable && seen.variable->declared.line != 0;
  Provenance provenance{kUnset, StepAt(has_line ? std::span(&seen.variable->declared, 1)
                                                : std::span<const helper::SourceLine>(),
                                       "declared at")};
  if (!seen.argument && !seen.variable) return provenance;
  const helper::SeenFault object{.argument = seen.argument, .variable = seen.variable};
  const FaultScene scene(object, launch_, lines_);
  provenance.variable = (seen.argument ? "local " : "") + scene.Subject();
  if (seen.variable && seen.variable->name.ends_with("()"))
    provenance.variable = "the result of " + seen.variable->name;
  provenance.size = scene.Size();
  return provenance;
}

KernelFault LaunchCauses::DescribeUse(const helper::SeenFault& seen) {
  constexpr std::array kWords = {"it branched on an undefined value",
                                 "it made an address of an undefined value",
                                 "it printed an undefined value"};
  const auto use = static_cast<helper::UndefinedUse>(seen.details[0]);
  const FaultScene scene(seen, launch_, lines_);
  KernelFault fault =
      scene.NewFault(KernelFault::Kind::kUndefined, kWords.at(static_cast<size_t>(use)));
  if (use == helper::UndefinedUse::kPrinted) fault.severity = Severity::kWarning;
  scene.AddSites(fault, seen.lines, "used by", &seen.work_item);
  fault.cause = Translate(seen.cause.value_or(helper::UndefinedCause()));
  return fault;
}

Provenance::Step LaunchCauses::StepAt(std::span<const helper::SourceLine> lines, const char* role) {
  const helper::SeenFault nothing;
  KernelFault fault{KernelFault::Kind::kUndefined};
  FaultScene(nothing, launch_, lines_).AddSites(fault, lines, role, nullptr);
  return {launch_.call, launch_.queue, launch_.code->name, std::move(fault.sites)};
}

}  // namespace clrig::internal::engine
