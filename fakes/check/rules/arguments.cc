#include "fakes/check/rules/arguments.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "clrig/runtime/error_codes.h"
#include "fakes/check/rules/kernel_threads.h"

namespace clrig::internal::check {
namespace {

using report::CallScope;

std::string Describe(const Kernel& kernel, size_t index) {
  return kernel.NameArgument(index) + " of " + kernel.Name();
}

struct Mistake {
  Rule rule;
  const char* fix;
};

std::optional<Mistake> MistakeOf(cl_int code) {
  switch (code) {
    case CL_INVALID_ARG_INDEX:
      return Mistake{Rule::kArgumentIndex, "count from 0, up to one less than CL_KERNEL_NUM_ARGS"};
    case CL_INVALID_ARG_SIZE:
      return Mistake{Rule::kArgumentSize,
                     "pass a value of the parameter's own type, such as cl_int for int and cl_mem "
                     "for a pointer"};
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_MEM_OBJECT:
    case CL_INVALID_SAMPLER:
      return Mistake{
          Rule::kArgumentKind,
          "pass the address of a matching object or value, or a size and null for local memory"};
    case CL_INVALID_VALUE:  // for a stream
      return Mistake{Rule::kArgumentKind, "check the index and the order of the arguments"};
    default:
      return std::nullopt;
  }
}

}  // namespace

std::string RefusedCall::Explain() const {
  return cause.empty() ? "the call returned " + ErrorName(code)
                       : cause + " (" + ErrorName(code) + ")";
}

void ArgumentWasSet(Kernel& kernel, cl_uint index, std::shared_ptr<Object> object,
                    Reporter& reporter) {
  if (index >= kernel.arguments.size()) return;
  Kernel::Argument& argument = kernel.arguments[index];
  argument.site = CallScope::Current();
  // The program has tried one size after another.
  if (argument.refusal) reporter.Add(*std::exchange(argument.refusal, std::nullopt), -1);
  KernelThreads::Set(argument);
  if (object && kernel.parameters[index].kind == Parameter::Kind::kValue) {
    reporter.Report(
        {Rule::kArgumentKind, Severity::kWarning, argument.site.stack.id()}, [&](Finding& finding) {
          finding.message =
              Describe(kernel, index) + " is a number, but gets the handle of " + object->Name();
          finding.objects = {{kernel.Name()}, {object->Name()}};
          finding.calls = {argument.site.As("set by")};
          finding.fix = "check the index and the order of the arguments";
        });
    object.reset();
  }
  argument.object = std::move(object);
}

void ArgumentWasRefused(Kernel& kernel, cl_uint index, const RefusedCall& refusal,
                        Reporter& reporter) {
  const std::optional<Mistake> mistake = MistakeOf(refusal.code);
  if (!mistake) return;
  CallOutcome::NoteExplained();
  Kernel::Argument* const argument =
      index < kernel.arguments.size() ? &kernel.arguments[index] : nullptr;
  if (argument != nullptr && argument->refusal) return;
  const Site site = CallScope::Current();
  const Ticket ticket = reporter.Report(
      {mistake->rule, Severity::kError, site.stack.id(),
       std::hash<std::string>()(kernel.name) + index,
       argument == nullptr ? Due::kAtOnce : Due::kAtEnd},
      [&](Finding& finding) {
        finding.message = (refusal.cause.empty() ? Describe(kernel, index) + " is refused: " : "") +
                          refusal.Explain();
        finding.objects = {{kernel.Name()}};
        finding.calls = {site.As("set by")};
        finding.fix = mistake->fix;
      });
  if (argument != nullptr) argument->refusal = ticket;
}

bool ArgumentsAreAlive(const Kernel& kernel, Reporter& reporter) {
  bool alive = true;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const Kernel::Argument& argument = kernel.arguments[i];
    if (!argument.object || !argument.object->IsGone()) continue;
    alive = false;
    const Object& object = *argument.object;
    const Site site = CallScope::Current();
    reporter.Report(
        {Rule::kArgumentReleased, Severity::kError, site.stack.id(), object.released.stack.id()},
        [&](Finding& finding) {
          finding.message = Describe(kernel, i) + " is " + object.Name() +
                            ", which was released before the launch";
          finding.objects = {{kernel.Name()}, {object.Name()}};
          finding.calls = {site.As("launched by"), object.released.As("released by"),
                           argument.site.As("set by")};
          finding.fix =
              "release it after the launch is enqueued, since a kernel does not retain its "
              "arguments";
        });
  }
  return alive;
}

void LaunchHasEnded(Kernel& kernel, const RefusedCall& refusal, Reporter& reporter) {
  std::string unset;
  bool is_explained = false;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    Kernel::Argument& argument = kernel.arguments[i];
    // Setting it now comes too late to excuse the refusal.
    const bool was_refused = std::exchange(argument.refusal, std::nullopt).has_value();
    if (argument.site.serial != 0 || kernel.parameters[i].is_stream) continue;
    is_explained |= was_refused;
    if (!was_refused) unset += (unset.empty() ? "" : " or ") + kernel.NameArgument(i);
  }
  if (refusal.code != CL_INVALID_KERNEL_ARGS) return;
  if (unset.empty() && is_explained) return CallOutcome::NoteExplained();
  const Site site = CallScope::Current();
  reporter.Report({Rule::kArgumentUnset, Severity::kError, site.stack.id(),
                   std::hash<std::string>()(kernel.name)},
                  [&](Finding& finding) {
                    finding.message =
                        kernel.Name() + (unset.empty() ? " is not launched: " + refusal.Explain()
                                                       : " is launched with no value for " + unset +
                                                             ", so it does not run");
                    finding.objects = {{kernel.Name()}};
                    finding.calls = {site.As("launched by")};
                    finding.fix = "set every argument, and check what the launch returns";
                  });
}

}  // namespace clrig::internal::check
