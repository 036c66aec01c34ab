#include "fakes/engine/llvm/launch_causes.h"

#include <array>
#include <string>
#include <utility>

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
  std::erase_if(reply.faults, [&](const helper::SeenFault& seen) {
    if (seen.kind != helper::SeenFault::Kind::kUndefined) return false;
    faults.push_back(DescribeUse(seen));
    return true;
  });
  return faults;
}

LaunchCauses::Cause LaunchCauses::Translate(const helper::UndefinedCause& seen) {
  if (seen.tag != 0 && seen.stored_by.empty()) return Of(seen.tag);
  Provenance provenance = seen.tag != 0 ? *Of(seen.tag) : OriginOf(seen);
  if (!seen.stored_by.empty()) provenance.store = StepAt(seen.stored_by, "stored by");
  leaks_unset_ |= seen.tag == 0 && provenance.kind == Provenance::Kind::kUnset;
  return Provenance::Share(std::move(provenance));
}

Provenance LaunchCauses::OriginOf(const helper::UndefinedCause& seen) {
  using enum Provenance::Kind;
  if (!seen.read_outside.empty())
    return {kReadOutside, StepAt(seen.read_outside, "read out of bounds by")};
  Provenance provenance{kUnset, StepAt({}, "")};
  if (seen.argument) {
    provenance.variable = "local " + NameArgument(*launch_.code, *seen.argument);
    provenance.size = launch_.arguments.at(*seen.argument).local_bytes;
  } else if (const auto& variable = seen.variable) {
    const std::string space = variable->space == helper::AddressSpace::kLocal ? "local" : "private";
    provenance.variable = variable->name.empty()
                              ? "an unnamed " + space + " object"
                              : space + " variable \"" + lines_.NameInSource(variable->name) + '"';
    provenance.size = variable->size;
    if (variable->declared.line != 0)
      provenance.origin = StepAt({&variable->declared, 1}, "declared at");
  }
  return provenance;
}

KernelFault LaunchCauses::DescribeUse(const helper::SeenFault& seen) {
  constexpr std::array kWords = {"it branched on an undefined value",
                                 "it made an address of an undefined value",
                                 "it printed an undefined value"};
  const auto use = static_cast<helper::UndefinedUse>(seen.details[0]);
  const bool is_mild = seen.is_mild || use == helper::UndefinedUse::kPrinted;
  KernelFault fault{.kind = KernelFault::Kind::kUndefined,
                    .message = kWords.at(static_cast<size_t>(use)),
                    .fails_launch = false,
                    .severity = is_mild ? Severity::kWarning : Severity::kError,
                    .sites = StepAt(seen.lines, "used by").sites,
                    .cause = Translate(seen.cause.value_or(helper::UndefinedCause()))};
  if (!fault.sites.empty()) {
    fault.sites.front().work_item.assign(seen.work_item.begin(),
                                         seen.work_item.begin() + launch_.range.dimensions());
  }
  return fault;
}

Provenance::Step LaunchCauses::StepAt(std::span<const helper::SourceLine> lines, const char* role) {
  Provenance::Step step{launch_.call, launch_.queue, launch_.code->name};
  for (const helper::SourceLine& line : lines) {
    step.sites.push_back({step.kernel, line.file == report::kStringSource ? "" : line.file,
                          static_cast<int>(line.line), lines_.TextOf(line),
                          step.sites.empty() ? role : "called from"});
  }
  return step;
}

}  // namespace clrig::internal::engine
