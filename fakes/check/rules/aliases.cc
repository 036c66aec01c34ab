// Arguments of one launch that share their memory. Rule: argument-aliased.

#include <span>
#include <string>

#include "fakes/check/rules/concurrent_use.h"
#include "fakes/check/state/rule_family.h"

namespace clrig::internal::check {
namespace {

const Parameter& ParameterOf(const Access& access) {
  return access.command->kernel->parameters[access.argument];
}

void SuspectAlias(const Access& writer, const Access& other, Severity severity, bool is_certain,
                  const char* reason, Evidence& evidence) {
  const Key key{Rule::kArgumentAliased, severity, writer.command->site.stack.id(),
                std::hash<std::string>()(writer.command->kernel->name)};
  SuspectWrite(evidence, key, writer, is_certain, nullptr,
               [writer = RaceSide::Of(writer), other = RaceSide::Of(other), reason](
                   bool is_proven, Finding& finding) {
                 const Kernel& kernel = *writer.command->kernel;
                 const auto name = [&kernel](const RaceSide& side) {
                   return side.access.memory->Name() + " as " +
                          kernel.NameArgument(side.access.argument);
                 };
                 finding.message = kernel.Name() + (is_proven ? " writes " : " may write ") +
                                   name(writer) + ", and also gets " + name(other) + ", " + reason;
                 finding.objects = {{kernel.Name()}, {writer.access.memory->Name()}};
                 if (other.access.memory != writer.access.memory)
                   finding.objects.push_back({other.access.memory->Name()});
                 finding.calls = {writer.command->As("launched by")};
                 finding.fix = "write the result to separate memory, or use one argument for both";
               });
}

void CheckPair(const Access& writer, const Access& other, Evidence& evidence) {
  const Parameter& own = ParameterOf(writer);
  const Parameter& others = ParameterOf(other);
  const bool is_same = writer.memory == other.memory;
  const bool writes_image = !writer.memory->IsBuffer();
  // An image's qualifier says that it is written, where the driver tells it.
  const bool is_certain = writes_image && own.access != 0;
  if (is_same && writes_image) {
    if (is_certain && own.access != others.access)
      SuspectAlias(writer, other, Severity::kError, true, "which has another access qualifier",
                   evidence);
  } else if (!is_same) {
    // Devices cache images apart from buffers, but give a sub-buffer as a plain pointer.
    const bool has_image = writes_image || !other.memory->IsBuffer();
    SuspectAlias(writer, other, has_image ? Severity::kError : Severity::kWarning, is_certain,
                 "which lies over the same memory", evidence);
  } else if (own.is_exclusive || others.is_exclusive) {
    // The two may keep to different bytes.
    SuspectAlias(writer, other, Severity::kWarning, false,
                 "though one of them is restrict or constant", evidence);
  }
}

class Aliases final : public RuleFamily {
 public:
  using RuleFamily::RuleFamily;

  void Issued(Command& command) override {
    if (!command.kernel) return;
    for (const Access& writer : command.accesses) {
      if (!writer.writes || writer.memory->type != Type::kMemory) continue;
      for (const Access& other : command.accesses) {
        if (&other != &writer && &other.memory->Root() == &writer.memory->Root() &&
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
