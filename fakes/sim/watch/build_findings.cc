#include "fakes/sim/watch/build_findings.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "clrig/fakes/report/build_log.h"
#include "clrig/fakes/report/call_scope.h"
#include "clrig/fakes/report/rules.h"

namespace clrig::internal::sim {
namespace {

Finding UnlistedFinding(const std::string& what, std::vector<Finding::Site> sites,
                        std::string fix) {
  Finding finding =
      report::NewFinding(report::Rule::kUnlistedFeature, Severity::kWarning,
                         "the program uses " + what + ", which the device does not list");
  for (Finding::Site& site : sites) site.role = "used at";
  finding.sites = std::move(sites);
  finding.calls = {report::CallScope::Current().As("built by")};
  finding.subject = what;
  finding.fix = std::move(fix);
  return finding;
}

}  // namespace

void ReportUnlisted(Journal& journal, const Program::Build& build,
                    const engine::BuildOptions& options) {
  if (!journal.observer || build.status != CL_BUILD_SUCCESS) return;
  if (!options.ListsLanguage(build.device->profile)) {
    journal.observer->Found(UnlistedFinding("the version of OpenCL C that -cl-std names", {},
                                            "pass a version from CL_DEVICE_OPENCL_C_ALL_VERSIONS; "
                                            "with opencl.hpp, define CL_HPP_CL_1_2_DEFAULT_BUILD"));
  }
  for (const engine::UnlistedUse& use : build.module->unlisted()) {
    journal.observer->Found(
        UnlistedFinding(use.feature, report::FirstErrorIn(use.log).sites,
                        "another compiler may refuse it, so put it under #ifdef " + use.feature +
                            ", or test on a device that has it, such as full"));
  }
}

void ReportManyConstants(Journal& journal, const engine::KernelCode& code, const Profile& profile) {
  if (!journal.observer || code.constant_sizes.empty()) return;
  const size_t count = code.constant_sizes.size() +
                       std::ranges::count(code.parameters, true, &KernelParameter::is_constant);
  const cl_uint most = profile.Get<CL_DEVICE_MAX_CONSTANT_ARGS>();
  if (count <= most) return;
  Finding finding = report::NewFinding(report::Rule::kKernelResources, Severity::kWarning,
                                       "kernel \"" + code.name + "\" has " + std::to_string(count) +
                                           " constant arguments and variables, and a compiler may "
                                           "count each towards CL_DEVICE_MAX_CONSTANT_ARGS, " +
                                           std::to_string(most));
  finding.calls = {report::CallScope::Current().As("launched by")};
  finding.fix = "put the variables into one struct";
  journal.observer->Found(std::move(finding));
}

}  // namespace clrig::internal::sim
