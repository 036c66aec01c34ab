#include "fakes/sim/watch/launch_findings.h"

#include <string_view>
#include <utility>

#include "clrig/fakes/report/rules.h"
#include "clrig/fakes/report/thrown.h"
#include "fakes/sim/api/launch.h"

namespace clrig::internal::sim {
namespace {

using report::Rule;

struct FaultWording {
  Rule rule;
  const char* fix = "";  // empty where each fault brings its own
};

// `binding` is that of the fault's argument, if it has one.
FaultWording WordingOf(engine::KernelFault::Kind kind, const Launch::Binding* binding) {
  using enum engine::KernelFault::Kind;
  switch (kind) {
    case kOutOfBounds:
      if (binding == nullptr)
        return {Rule::kKernelOutOfBounds,
                "check the index in the kernel, or make the variable larger"};
      if (binding->handle == nullptr) {
        return {Rule::kKernelOutOfBounds,
                "give clSetKernelArg the size of local memory that a work-group needs, in bytes"};
      }
      return {
          Rule::kKernelOutOfBounds,
          "make the memory large enough for the range, in bytes, or check the index in the kernel"};
    case kMisaligned:
      return {Rule::kKernelMisaligned,
              "align the address for the pointer's type, or use vloadn and vstoren, which need "
              "only an element's alignment"};
    case kReadOnlyWritten:
      return {Rule::kReadOnlyWritten,
              "check the order of the arguments, or create it with CL_MEM_READ_WRITE or "
              "CL_MEM_WRITE_ONLY: these flags say what kernels do, not the host"};
    case kWriteOnlyRead:
      return {Rule::kWriteOnlyRead,
              "check the order of the arguments, or create it with CL_MEM_READ_WRITE: these flags "
              "say what kernels do, not the host"};
    case kRestrictAliased:
      return {Rule::kArgumentAliased, "give each argument memory of its own, or remove restrict"};
    case kImageMismatch:
      return {Rule::kArgumentKind,
              "use the function that fits the image's channel type, and a sampler that fits the "
              "function and its coordinates"};
    case kRace:
      return {Rule::kWorkItemRace};
    case kDivergence:
      return {Rule::kBarrierDivergence};
    case kCopyNotWaited:
      return {Rule::kAsyncCopyNotWaited};
    case kTimeLimit:
      return {Rule::kKernelFailed,
              "check what ends the kernel's loops; if it is only slow, raise --kernel-time-limit"};
    case kStreamBlocked:
      return {Rule::kStreamDeadlock,
              "launch the kernels at both ends of the stream so that they can run at once, and "
              "have one write as many elements as the other reads"};
    case kFailed:
    case kEngineLimit:
    case kUndefined:
      break;
  }
  return {Rule::kKernelFailed,
          "check the arguments and the range of this launch against what the kernel expects"};
}

// A launch on another compute unit that has streams, and that an in-order queue holds back.
const Event* PartnerQueuedBehind(const Event& command) {
  const Event::Work& work = *command.work;
  if (!work.launch->suspended || !work.covers_queue) return nullptr;
  for (auto next = work.place; next != command.queue->pending.end(); ++next) {
    const Launch* const other = (*next)->work->launch.get();
    if (other != nullptr && other->stream_unit && other->stream_unit != work.launch->stream_unit)
      return next->get();
  }
  return nullptr;
}

}  // namespace

void ReportCallbackThrew(Journal& journal, const report::Site& site,
                         const std::exception_ptr& exception) {
  Finding finding = report::CallbackThrew(site, exception);
  if (journal.observer) {
    journal.observer->Found(std::move(finding));
  } else {
    journal.Fail(std::move(finding.message));
  }
}

std::string MessageOf(const Event& command, const engine::KernelFault& fault) {
  if (fault.fails_launch) return command.Subject() + " failed: " + fault.message;
  constexpr std::string_view kPronoun = "it ";
  return command.Subject() + (fault.message.starts_with(kPronoun)
                                  ? ' ' + fault.message.substr(kPronoun.size())
                                  : ": " + fault.message);
}

void ReportFault(DeviceObserver& observer, const Event& command, const engine::KernelFault& fault) {
  const Launch* const launch = command.work->launch.get();
  const Launch::Binding* const binding =
      fault.argument && launch->code->VariableAt(*fault.argument) == nullptr
          ? &launch->bindings.at(*fault.argument)
          : nullptr;
  const FaultWording wording = WordingOf(fault.kind, binding);
  Finding finding = report::NewFinding(wording.rule, fault.severity, MessageOf(command, fault));
  finding.fix = fault.fix.empty() ? wording.fix : fault.fix;
  finding.subject = fault.subject;
  finding.sites = fault.sites;
  finding.calls = {command.work->site.As("launched by", observer.NameOf(command.queue->raw()))};
  finding.calls[0].kernel = command.work->record.kernel;
  const bool is_blocked = fault.kind == engine::KernelFault::Kind::kStreamBlocked;
  if (const Event* const partner = is_blocked ? PartnerQueuedBehind(command) : nullptr) {
    finding.calls.push_back(partner->work->site.As("holds back", finding.calls[0].queue));
    finding.calls.back().kernel = partner->work->record.kernel;
    finding.fix =
        "give each kernel a queue of its own, or create this one with "
        "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE: the two ends of a stream must run at once";
  }
  if (!fault.element.empty()) finding.objects.push_back({fault.element});
  if (fault.argument && binding != nullptr && binding->handle != nullptr) {
    Finding::Object& memory = finding.objects.emplace_back();
    memory.name = observer.NameOf(binding->handle);
    if (fault.kind == engine::KernelFault::Kind::kOutOfBounds) {
      memory.bytes = {0, launch->arguments[*fault.argument].memory.size()};
    } else if (fault.bytes.begin < fault.bytes.end) {
      memory.bytes = {fault.bytes.begin, fault.bytes.end};
    }
    if (binding->created.serial != 0) finding.calls.push_back(binding->created.As("created by"));
  }
  observer.Found(std::move(finding));
}

}  // namespace clrig::internal::sim
