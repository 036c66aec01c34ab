#include "fakes/sim/watch/launch_findings.h"

#include <utility>

#include "clrig/fakes/report/rules.h"
#include "clrig/fakes/report/thrown.h"
#include "clrig/runtime/internal/check.h"
#include "fakes/sim/api/launch.h"

namespace clrig::internal::sim {
namespace {

using report::Rule;

Finding About(DeviceObserver& observer, const Event& command, Rule rule, std::string message) {
  Finding finding = report::NewFinding(rule, Severity::kError, std::move(message));
  finding.calls.push_back(
      command.work->site.As("launched by", observer.NameOf(command.queue->raw())));
  return finding;
}

void AddMemory(DeviceObserver& observer, const Launch::Binding& binding, Finding::Bytes bytes,
               Finding& finding) {
  finding.objects.push_back({observer.NameOf(binding.handle), bytes});
  if (binding.created.serial != 0) finding.calls.push_back(binding.created.As("created by"));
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

void ReportFailure(DeviceObserver& observer, const Event& command, std::string message) {
  Finding finding = About(observer, command, Rule::kKernelFailed, std::move(message));
  finding.fix = "check the arguments and the range of this launch against what the kernel expects";
  observer.Found(std::move(finding));
}

void ReportOutOfBounds(DeviceObserver& observer, const Event& command, std::string message,
                       size_t argument) {
  Finding finding = About(observer, command, Rule::kKernelOutOfBounds, std::move(message));
  const Launch& launch = *command.work->launch;
  const Launch::Binding& binding = launch.bindings.at(argument);
  if (binding.handle != nullptr)
    AddMemory(observer, binding, {0, launch.arguments[argument].memory.size()}, finding);
  finding.fix =
      binding.handle != nullptr
          ? "make the memory large enough for the range, in bytes, or check the index in the kernel"
          : "give clSetKernelArg the size of local memory that a work-group needs, in bytes";
  observer.Found(std::move(finding));
}

void ReportReadOnlyWritten(DeviceObserver& observer, const Event& command,
                           const engine::KernelFault& write) {
  const Launch& launch = *command.work->launch;
  const engine::KernelCode& code = *launch.code;
  const std::string way = *write.argument < code.parameters.size()
                              ? engine::NameArgument(code, *write.argument)
                              : "a pointer given to clSetKernelExecInfo";
  Finding finding =
      About(observer, command, Rule::kReadOnlyWritten,
            "kernel " + Quoted(code.name) + " wrote CL_MEM_READ_ONLY memory through " + way);
  AddMemory(observer, launch.bindings[*write.argument], {write.bytes.begin, write.bytes.end},
            finding);
  finding.fix =
      "create it with CL_MEM_READ_WRITE or CL_MEM_WRITE_ONLY: these flags say what kernels do, not "
      "the host";
  observer.Found(std::move(finding));
}

}  // namespace clrig::internal::sim
