// Arguments of one launch that share their memory. Rule: argument-aliased.

#include <array>
#include <string>
#include <utility>

#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {
namespace {

const Parameter& ParameterOf(const Access& access) {
  return access.command->kernel->parameters[access.argument];
}

// What a finding takes beside the binding.
enum class Proof {
  kNothing,
  kWrite,
  kWriteAndRead,  // it is a warning without the read
};

void SuspectAlias(const Access& writer, const Access& other, Proof proof, const char* reason,
                  Evidence& evidence) {
  const Key key{
      Rule::kArgumentAliased, proof == Proof::kWrite ? Severity::kWarning : Severity::kError,
      writer.command->site.stack.id(), std::hash<std::string>()(writer.command->kernel->name)};
  if (!evidence.Wants(key, proof == Proof::kNothing || writer.IsKnowable())) return;
  std::array sides = {RaceSide::Of(other), RaceSide::Of(writer)};
  sides[0].access.writes = false;
  if (proof != Proof::kWriteAndRead) {
    sides[0].command = nullptr;
    sides[0].access.argument = Access::kExact;
  }
  if (proof == Proof::kNothing) sides[1].access.argument = Access::kExact;
  const auto describe = [written = writer.argument, also = other.argument, reason](
                            const RaceCandidate& candidate, const Conflict& conflict,
                            Finding& finding) {
    const Command& launch = *candidate.sides[1].command;
    const Kernel& kernel = *launch.kernel;
    const std::string first = candidate.sides[1].access.memory->Name();
    const std::string second = candidate.sides[0].access.memory->Name();
    finding.message = kernel.Name() + (conflict.is_proven ? " writes " : " may write ") + first +
                      " as " + kernel.NameArgument(written) + ", and also gets " + second + " as " +
                      kernel.NameArgument(also) + ", " + reason;
    finding.objects = {{kernel.Name()}, {first}};
    if (second != first) finding.objects.push_back({second});
    finding.calls = {launch.As("launched by")};
    finding.fix = "write the result to separate memory, or use one argument for both";
  };
  evidence.Open(
      {.key = key, .sides = std::move(sides), .describe = describe, .any_bytes_count = true});
}

void CheckPair(const Access& writer, const Access& other, Evidence& evidence) {
  const Parameter& own = ParameterOf(writer);
  const Parameter& others = ParameterOf(other);
  if (writer.memory != other.memory) {
    // Devices cache images apart from buffers. Where the writer cannot read, and the other cannot
    // write, what happens to the bytes shows that both are used.
    const bool can_be_proven = own.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY && !other.writes;
    SuspectAlias(writer, other, can_be_proven ? Proof::kWriteAndRead : Proof::kWrite,
                 "which lies over the same memory", evidence);
  } else if (!writer.memory->IsBuffer()) {
    if (own.access != 0 && own.access != others.access)
      SuspectAlias(writer, other, Proof::kNothing, "which has another access qualifier", evidence);
  } else if ((own.is_exclusive || others.is_exclusive) && writer.svm_address == other.svm_address) {
    // The two may keep to different bytes.
    SuspectAlias(writer, other, Proof::kWrite, "though one of them is restrict or constant",
                 evidence);
  }
}

// SVM that a kernel reaches through stored pointers has no parameter.
bool IsArgument(const Access& access) {
  return access.argument < access.command->kernel->parameters.size();
}

class Aliases final : public RuleFamily {
 public:
  using RuleFamily::RuleFamily;

  void Issued(Command& command) override {
    if (!command.kernel) return;
    for (const Access& writer : command.accesses) {
      if (!writer.writes || !IsArgument(writer)) continue;
      for (const Access& other : command.accesses) {
        if (&other != &writer && IsArgument(other) &&
            &other.memory->Root() == &writer.memory->Root() &&
            other.memory->Extent().Overlaps(writer.memory->Extent()))
          CheckPair(writer, other, evidence_);
      }
    }
  }
};

}  // namespace

std::unique_ptr<RuleFamily> MakeAliases(RuleContext& context) {
  return std::make_unique<Aliases>(context);
}

}  // namespace clrig::internal::check
